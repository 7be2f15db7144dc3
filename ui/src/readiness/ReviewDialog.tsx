import { useState } from "react";

import { call, faultOf } from "../backend/call";
import { isLoading, useStoreQuery } from "../backend/reading";
import { commands, type CheckMaturity, type Filter } from "../bindings";
import { FaultNotice } from "../controls/FaultNotice";
import { Modal } from "../controls/Modal";
import { counted } from "../controls/words";
import { narrowed } from "../graders/listing";
import { RulingDialog } from "../maturity/RulingDialog";
import { filterOf, subjectInWords, type Subject } from "./subject";

/** How many answers wait, and the checks that a model judges and that block. */
async function readWaiting(subject: Subject) {
  const filter = narrowed(filterOf(subject));
  const [{ total }, { graders }, { checks }] = await Promise.all([
    call(commands.reviews(filterOf(subject), 0)),
    call(commands.graders(filter)),
    call(commands.maturities()),
  ]);
  const isByModel = ({ dataset, check }: CheckMaturity) =>
    graders.some((grader) => grader.by === "model" && grader.dataset === dataset && grader.check === check);
  return { total, checks: checks.filter((check) => check.maturity === "gate" && isByModel(check)) };
}

type Props = { subject: Subject; onReview: (filter: Filter) => void; onImport: () => void; onClose: () => void };

/** The ways to settle runs that only a model grader fails. */
export function ReviewDialog({ subject, onReview, onImport, onClose }: Props) {
  const waiting = useStoreQuery(["waiting", subject], () => readWaiting(subject));
  const [demoting, setDemoting] = useState<CheckMaturity | null>(null);
  if (demoting) return <RulingDialog check={demoting} to="diagnostic" onClose={onClose} />;
  const { total = 0, checks = [] } = waiting.data ?? {};

  return (
    <Modal
      shape="form"
      title={`A model grader fails runs of ${subjectInWords(subject)}`}
      subtitle="A model’s word alone neither fails a release nor is ignored. A person settles it."
      testId="review-dialog"
      onClose={onClose}
    >
      <div className="modal-body" aria-busy={isLoading(waiting) || undefined}>
        {waiting.error && <FaultNotice fault={faultOf(waiting.error)} onRetry={waiting.refetch} />}
        {waiting.isPending && <div className="skeleton" />}
        {waiting.data && (
          <ul className="ways">
            {total > 0 && (
              <li>
                <div>
                  <h3>Review the answers here</h3>
                  <p className="muted">
                    The model failed {counted(total, "answer")}. They come in a random order, so the first 20 may be
                    enough.
                  </p>
                </div>
                <button
                  className="button primary"
                  data-testid="review-start"
                  onClick={() => onReview(filterOf(subject))}
                >
                  Start reviewing
                </button>
              </li>
            )}
            <li>
              <div>
                <h3>Import people’s verdicts</h3>
                <p className="muted">
                  {total === 0 && "These runs have no transcripts, so they cannot be read here. "}
                  Give a table with the same dataset, system, case, trial and check, and each verdict. In the import,
                  set “Given by”, under More roles, to “person”.
                </p>
              </div>
              <button className="button" data-testid="review-import" onClick={onImport}>
                Import…
              </button>
            </li>
            {checks.map((check) => (
              <li key={`${check.dataset} ${check.check}`}>
                <div>
                  <h3>Make “{check.check}” a diagnostic</h3>
                  <p className="muted">Its verdicts are still shown, but decide no run of any version.</p>
                </div>
                <button className="button" data-testid="review-demote" onClick={() => setDemoting(check)}>
                  Demote…
                </button>
              </li>
            ))}
          </ul>
        )}
      </div>
    </Modal>
  );
}
