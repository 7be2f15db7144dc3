import { useMutation } from "@tanstack/react-query";
import { useState } from "react";

import { call, faultOf } from "../backend/call";
import { refreshStatus } from "../backend/status";
import { commands, type QueueItem, type ResolveRequest } from "../bindings";
import { TellClients } from "../clients/TellClients";
import { FaultNotice } from "../controls/FaultNotice";
import { Field } from "../controls/Field";
import { Form } from "../controls/Form";
import { FormFoot } from "../controls/FormFoot";
import { Modal } from "../controls/Modal";
import { announce } from "../controls/toasts";
import { AMOUNT, outcomesOf } from "./outcomes";

type Props = { item: QueueItem; correcting: boolean; chosen?: string; onClose: () => void };

export function ResolveDialog({ item, correcting, chosen, onClose }: Props) {
  // None is chosen but by the person, so that a stray Enter records nothing.
  const [outcome, setOutcome] = useState(chosen ?? null);
  const [amount, setAmount] = useState("");
  const [source, setSource] = useState(item.source ?? "");
  const [explanation, setExplanation] = useState(item.explanation ?? "");
  const [reason, setReason] = useState("");
  const [tell, setTell] = useState(false);
  const resolve = useMutation({
    mutationFn: (request: ResolveRequest) => call(commands.resolve(request)),
    onSuccess: async (summary) => {
      await refreshStatus();
      announce(summary);
      onClose();
    },
  });

  const asksAmount = item.is_amount && outcome === AMOUNT;
  const needsSource = outcome !== null && outcome !== "void" && outcome !== "unknowable";
  const ready = outcome !== null && !(needsSource && source.trim() === "") && !(correcting && reason.trim() === "");

  return (
    <Modal
      shape="dialog"
      title={correcting ? "Correct this outcome" : item.jump ? "Was this move real?" : "Settle this claim"}
      subtitle={item.jump?.prices ?? item.claim ?? item.question}
      testId="resolve-dialog"
      guarded
      onClose={onClose}
    >
      <Form
        className="modal-form"
        busy={resolve.isPending}
        onSubmit={() => {
          if (!ready) return;
          resolve.mutate({
            audience: item.audience,
            dataset: item.dataset,
            question: item.question,
            outcome: asksAmount ? amount : outcome,
            // An empty text clears what was there.
            source: source.trim() || (item.source ? "" : null),
            explanation: explanation.trim() || (item.explanation ? "" : null),
            correct: correcting ? reason.trim() : null,
            tell_clients: tell,
          });
        }}
      >
        <div className="modal-body stack">
          {correcting && (
            <p>
              The new outcome counts. The old one{item.outcome && ` (${item.outcome})`} stays visible in the history.
            </p>
          )}
          <div className="resolutions" role="radiogroup" aria-label="Outcome">
            {outcomesOf(item).map((choice, index) => (
              <label key={choice.outcome} className="button">
                <input
                  type="radio"
                  name="outcome"
                  data-testid={`resolve-${choice.outcome}`}
                  data-autofocus={(chosen ? choice.outcome === chosen : index === 0) || undefined}
                  checked={outcome === choice.outcome}
                  onChange={() => setOutcome(choice.outcome)}
                />
                {choice.label}
              </label>
            ))}
          </div>
          {asksAmount && (
            <Field
              label="The amount"
              data-testid="resolve-number"
              type="number"
              step="any"
              required
              value={amount}
              onEdit={setAmount}
            />
          )}
          {!item.jump && !item.is_amount && item.labels.length === 0 && (
            <p className="muted">
              {item.is_move
                ? "Say which way it moved, not whether the forecast was right."
                : "Say whether the claim came true, not whether the forecast was right."}
            </p>
          )}
          {item.jump && (
            <p className="muted">A real move is scored as the prices show it. A split voids the calls across it.</p>
          )}
          <Field
            label={needsSource ? "Source (required)" : "Source"}
            data-testid="resolve-source"
            placeholder="Where anyone could check it"
            value={source}
            onEdit={setSource}
          />
          <Field label="Explanation" data-testid="resolve-explanation" value={explanation} onEdit={setExplanation} />
          {correcting && (
            <Field
              label="Reason for the correction (required)"
              data-testid="resolve-reason"
              placeholder="Why the record was wrong"
              value={reason}
              onEdit={setReason}
            />
          )}
          <TellClients
            what={correcting ? "the source, the explanation and the reason" : "the source and the explanation"}
            audiences={[item.audience]}
            checked={tell}
            onChange={setTell}
          />
          {resolve.error && <FaultNotice fault={faultOf(resolve.error)} />}
        </div>
        <FormFoot testId="resolve-submit" disabled={!ready || resolve.isPending} onCancel={onClose}>
          {correcting ? "Correct" : "Settle"}
        </FormFoot>
      </Form>
    </Modal>
  );
}
