import { useState } from "react";

import { useCanWrite } from "../backend/access";
import { call } from "../backend/call";
import { useStoreQuery } from "../backend/reading";
import { commands, type Failure, type Failures } from "../bindings";
import { Icon } from "../controls/Icon";
import { Answered } from "../plans/Answered";
import { useVocabulary } from "../plans/useVocabulary";
import { FailureCard } from "./FailureCard";
import { FailureDialog } from "./FailureDialog";
import { FailureFacts } from "./FailureFacts";

export function FailuresView() {
  const answer = useStoreQuery(["failures"], () => call(commands.failures()));
  // Read ahead, so that a form opens filled in.
  useVocabulary();
  return <Answered answer={answer}>{(data) => <Body data={data} />}</Answered>;
}

function Body({ data: { headline, failures } }: { data: Failures }) {
  const canWrite = useCanWrite();
  const [form, setForm] = useState<{ failure?: Failure } | null>(null);
  const offer = canWrite && (
    <div className="cluster">
      <button className="button primary" data-testid="new-failure" onClick={() => setForm({})}>
        File a failure…
      </button>
    </div>
  );

  return (
    <>
      {failures.length === 0 ? (
        <div className="empty" data-testid="empty">
          <Icon name="sight" />
          <h1>No failure has been filed</h1>
          <p className="muted">
            When something breaks, say what happened in a user’s words and tie it to a case that guards against it. File
            one here, or from any run or forecast.
          </p>
          {offer}
        </div>
      ) : (
        <header className="page-head with-actions">
          {offer}
          <h1 data-testid="headline">{headline}</h1>
          <p className="muted">
            One closes only when its case failed before the fix and passes after it, and reopens by itself.
          </p>
        </header>
      )}
      {failures.map((result) => {
        const { failure } = result;
        const amend = (
          <button
            className="link"
            data-testid="amend-failure"
            aria-label={`Amend ${failure.id}`}
            onClick={() => setForm({ failure })}
          >
            Amend…
          </button>
        );
        return (
          <FailureCard key={failure.id} result={result} actions={canWrite && amend}>
            <FailureFacts result={result} />
          </FailureCard>
        );
      })}
      {form && (
        <FailureDialog failure={form.failure} amending={form.failure !== undefined} onClose={() => setForm(null)} />
      )}
    </>
  );
}
