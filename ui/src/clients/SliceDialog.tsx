import { useMutation } from "@tanstack/react-query";
import { useState } from "react";

import { call, faultOf } from "../backend/call";
import { isLoading, useStoreQuery } from "../backend/reading";
import { refreshStatus } from "../backend/status";
import { commands, type SlicePlan } from "../bindings";
import { Copyable } from "../controls/Copyable";
import { FaultNotice } from "../controls/FaultNotice";
import { Field } from "../controls/Field";
import { Form } from "../controls/Form";
import { FormFoot } from "../controls/FormFoot";
import { Icon } from "../controls/Icon";
import { Modal } from "../controls/Modal";
import { counted } from "../controls/words";
import { Fact } from "../plans/Fact";

export function SliceDialog({ client, onClose }: { client: string; onClose: () => void }) {
  const planned = useStoreQuery(["slice", client], () =>
    call(commands.planSlice({ client, issuer: null, checkpoint: null })),
  );
  const plan = planned.data;
  const [typed, setTyped] = useState<string | null>(null);
  const issuer = typed ?? plan?.issuer ?? "";
  const issue = useMutation({
    mutationFn: (checkpoint: string) => call(commands.issueSlice({ client, issuer: issuer.trim(), checkpoint })),
    // The first slice makes the key, whose fingerprint the plan then has. After a conflict, the plan is another.
    onSettled: () => Promise.all([refreshStatus(), planned.refetch()]),
  });
  const written = issue.data;

  return (
    <Modal
      shape="form"
      title={written ? `The slice of ${client} is issued` : `Issue a slice to ${client}`}
      subtitle={!written && "A signed, read-only file of this client’s rows and the shared ones."}
      testId="slice-dialog"
      guarded
      locked={issue.isPending}
      onClose={onClose}
    >
      <Form
        className="modal-form"
        busy={isLoading(planned) || issue.isPending}
        onSubmit={() => {
          if (plan) issue.mutate(plan.checkpoint);
        }}
      >
        <div className="modal-body stack">
          {planned.isPending && <div className="skeleton" />}
          {planned.error && <FaultNotice fault={faultOf(planned.error)} onRetry={planned.refetch} />}
          {written && <Written said={written} fingerprint={plan?.fingerprint ?? null} />}
          {plan && !written && (
            <>
              <Contents plan={plan} />
              <Field label="Issued under the name" data-testid="slice-issuer" value={issuer} onEdit={setTyped} />
              <p className="muted small">Issuing is recorded. A slice that has been sent cannot be taken back.</p>
            </>
          )}
          {issue.error && <FaultNotice fault={faultOf(issue.error)} />}
        </div>
        {written ? (
          <footer className="modal-foot">
            <button type="button" className="button primary" data-testid="slice-done" autoFocus onClick={onClose}>
              Done
            </button>
          </footer>
        ) : (
          <FormFoot
            testId="slice-submit"
            disabled={!plan || planned.isPlaceholderData || issuer.trim() === "" || issue.isPending}
            cannotCancel={issue.isPending}
            onCancel={onClose}
          >
            Save the slice…
          </FormFoot>
        )}
      </Form>
    </Modal>
  );
}

function Contents({ plan }: { plan: SlicePlan }) {
  const listed = (items: string[]) => items.join(", ") || <span className="muted">None</span>;
  return (
    <dl className="plan-facts slice-plan" data-testid="slice-plan">
      <Fact name="In all">{plan.headline}</Fact>
      <Fact name="Its own">{listed(plan.own)}</Fact>
      <Fact name="Shared">{listed(plan.shared)}</Fact>
      <Fact name="Datasets">{listed(plan.datasets)}</Fact>
      <Fact name="Systems">{listed(plan.systems)}</Fact>
      <Fact name="Authors">{listed(plan.authors)}</Fact>
      <Fact name="Notes" testId="slice-notes">
        {plan.notes.length === 0 ? (
          listed([])
        ) : (
          <>
            <ul className="slice-notes">
              {plan.notes.map((note, index) => (
                <li key={index}>{note}</li>
              ))}
            </ul>
            <p className="muted small">
              These go word for word. A note on a batch of several clients goes to each of them, so read them for other
              clients’ names.
            </p>
          </>
        )}
      </Fact>
      <Fact name="Withheld">
        {listed(
          plan.withheld > 0 ? [`${counted(plan.withheld, "misfiled batch", "misfiled batches")}, as hashes only`] : [],
        )}
      </Fact>
      <Fact name="Checkpoint">
        <code>{plan.checkpoint}</code>
      </Fact>
      <Fact name="Fingerprint">
        {plan.fingerprint ? (
          <code>{plan.fingerprint}</code>
        ) : (
          <span className="muted">Your signing key is made with your first slice</span>
        )}
      </Fact>
    </dl>
  );
}

function Written({ said, fingerprint }: { said: string; fingerprint: string | null }) {
  return (
    <>
      <div className="notice" role="status" data-testid="slice-result">
        <Icon name="check" />
        <p>{said}</p>
      </div>
      {fingerprint && <Copyable name="fingerprint" text={fingerprint} testId="slice-fingerprint" />}
      <p className="muted">Until they enter it, their window says that the issuer is unconfirmed.</p>
    </>
  );
}
