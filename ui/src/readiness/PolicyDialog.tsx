import "./policy.css";

import { useMutation } from "@tanstack/react-query";
import { useState } from "react";

import { useCanWrite } from "../backend/access";
import { call, faultOf } from "../backend/call";
import { commands, type PolicyResult, type Readiness, type Vocabulary } from "../bindings";
import { FaultNotice } from "../controls/FaultNotice";
import { Form } from "../controls/Form";
import { Modal } from "../controls/Modal";
import { NO_PLANS } from "../plans/draft";
import { Part } from "../plans/fields";
import { History } from "../plans/History";
import { announceRegistered } from "../plans/useRegister";
import { useVocabulary } from "../plans/useVocabulary";
import { amountProblem, policyDraft, policyOf } from "./draft";
import { PolicyFields } from "./PolicyFields";
import type { Unasked } from "./task";

type Props = {
  readiness: Readiness | null;
  /** The baseline that was picked in Readiness. */
  against: string | null;
  /** The form opens on a new threshold for this. */
  unasked?: Unasked;
  policies: PolicyResult[];
  onClose: () => void;
};

export function PolicyDialog(props: Props) {
  const vocabulary = useVocabulary();
  return (
    <Modal
      shape="form"
      title="Policy"
      subtitle="What a version must show before it ships."
      testId="policy-dialog"
      guarded
      onClose={props.onClose}
    >
      {vocabulary.data ? (
        <PolicyForm {...props} vocabulary={vocabulary.data} />
      ) : (
        <div className="modal-body" aria-busy={vocabulary.isPending || undefined}>
          {vocabulary.error ? (
            <FaultNotice fault={faultOf(vocabulary.error)} onRetry={vocabulary.refetch} />
          ) : (
            <div className="skeleton" />
          )}
        </div>
      )}
    </Modal>
  );
}

function startingPolicy({ readiness, against, unasked, policies }: Props, { defaults }: Vocabulary) {
  if (!readiness) return policies[0]?.policy ?? { id: "release", requirements: defaults };
  // A name that is taken would amend another system's policy.
  const id = policies.some(({ policy }) => policy.id === "release") ? "" : "release";
  const { policy, questions, baseline } = readiness;
  if (readiness.is_default) return { ...policy, id, shipped: questions?.in_use ?? baseline };
  const added = unasked ? [{ kind: "threshold" as const, ...unasked }] : [];
  return { ...policy, shipped: against ?? policy.shipped, requirements: [...(policy.requirements ?? []), ...added] };
}

function PolicyForm({ vocabulary, ...props }: Props & { vocabulary: Vocabulary }) {
  const { policies, unasked, onClose } = props;
  const pinned = !useCanWrite();
  const [draft, setDraft] = useState(() => policyDraft(startingPolicy(props, vocabulary)));
  const [reason, setReason] = useState("");
  const [isChecked, setChecked] = useState(false);
  const registered = policies.find(({ policy }) => policy.id === draft.id.trim());
  const faulty = draft.rules.findIndex((rule) => amountProblem(rule, vocabulary) !== null);

  const save = useMutation({
    mutationFn: () => {
      const plans = { ...NO_PLANS, policies: [policyOf(draft, vocabulary)] };
      return call(commands.register({ plans, amend: registered ? reason.trim() : null, dry_run: false }));
    },
    onSuccess: async (done) => {
      await announceRegistered(done);
      onClose();
    },
  });
  const isReady = draft.id.trim() !== "" && !(registered && reason.trim() === "") && !save.isPending;

  return (
    <Form
      className="plan-form"
      busy={save.isPending}
      onSubmit={() => {
        setChecked(true);
        if (faulty < 0) save.mutate();
      }}
    >
      <div className="modal-body" tabIndex={pinned ? 0 : undefined}>
        <fieldset className="policy-fields" disabled={pinned}>
          <PolicyFields
            draft={draft}
            vocabulary={vocabulary}
            isChecked={isChecked}
            startsAtLast={unasked !== undefined}
            onEdit={(change) => {
              setDraft((before) => ({ ...before, ...change }));
              if (save.isError) save.reset();
            }}
          />
        </fieldset>
        {registered && (
          <>
            <Part title="History" />
            <History first="Registered" history={registered.history} />
          </>
        )}
      </div>
      {(save.error || (isChecked && faulty >= 0)) && (
        <div className="plan-verdict" data-refused>
          {save.error ? (
            <FaultNotice fault={faultOf(save.error)} />
          ) : (
            <p>The number in requirement {faulty + 1} needs attention.</p>
          )}
        </div>
      )}
      <footer className="modal-foot">
        {registered && !pinned && (
          <input
            className="input policy-reason"
            data-testid="policy-reason"
            aria-label="Reason for amending"
            placeholder="Reason for amending (required)"
            value={reason}
            onChange={(event) => setReason(event.target.value)}
          />
        )}
        <button type="button" className="button" onClick={onClose}>
          {pinned ? "Close" : "Cancel"}
        </button>
        {!pinned && (
          <button className="button primary" data-testid="policy-submit" disabled={!isReady}>
            {registered ? "Amend" : "Register"}
          </button>
        )}
      </footer>
    </Form>
  );
}
