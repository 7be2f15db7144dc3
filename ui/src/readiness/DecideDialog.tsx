import { useMutation } from "@tanstack/react-query";
import { useState } from "react";

import { call, faultOf } from "../backend/call";
import { refreshStatus } from "../backend/status";
import { commands, type Choice, type GateRequest, type Readiness } from "../bindings";
import { FaultNotice } from "../controls/FaultNotice";
import { Form } from "../controls/Form";
import { FormFoot } from "../controls/FormFoot";
import { Icon } from "../controls/Icon";
import { Modal } from "../controls/Modal";
import { announce } from "../controls/toasts";
import { capitalised } from "../controls/words";
import { Prose } from "../plans/fields";
import { DECIDED } from "./wording";

const CHOICES: Choice[] = ["ship", "hold"];

type Props = { readiness: Readiness; request: GateRequest; onClose: () => void };

export function DecideDialog({ readiness, request, onClose }: Props) {
  // The view behind follows the record. A decision must rest on what the person read.
  const [seen, setSeen] = useState(readiness);
  const [choice, setChoice] = useState(seen.recommendation);
  const [reason, setReason] = useState("");
  const { system, checkpoint } = seen;
  const decide = useMutation({
    mutationFn: () => call(commands.decide({ ...request, system, choice, reason: reason.trim(), checkpoint })),
    onSuccess: async (line) => {
      await refreshStatus();
      announce(`${DECIDED[line.choice]} ${line.system}${line.against_gate ? ", against the gate" : ""}.`);
      onClose();
    },
  });
  const isAgainst = choice === "ship" && seen.recommendation === "hold";
  const isBusy = decide.isPending || decide.isSuccess;
  const hasMoved = readiness.checkpoint !== checkpoint && !isBusy;

  return (
    <Modal
      shape="dialog"
      title={`Ship or hold ${system}`}
      subtitle={`The gate says “${seen.headline}”`}
      testId="decide-dialog"
      guarded
      onClose={onClose}
    >
      <Form className="plan-form" busy={decide.isPending} onSubmit={() => decide.mutate()}>
        <div className="modal-body">
          <div className="choices" role="radiogroup" aria-label="Decision">
            {CHOICES.map((option) => (
              <label key={option}>
                <input
                  type="radio"
                  name="choice"
                  data-testid={`decide-${option}`}
                  checked={choice === option}
                  onChange={() => setChoice(option)}
                />
                <span className="strong">{capitalised(option)}</span>
                {option === seen.recommendation && <span className="muted small">Recommended</span>}
              </label>
            ))}
          </div>
          {isAgainst && (
            <div className="notice caution" role="alert" data-testid="decide-warning">
              <Icon name="warning" />
              <p>
                The gate holds {system}. If you ship it, the decision is marked “Against the gate” for good, with your
                name, in the record and in its reports.
              </p>
            </div>
          )}
          <Prose label="Reason" testId="decide-reason" rows={3} first value={reason} onEdit={setReason} />
          <p className="muted small">
            It is recorded with the policy, the figures and the state of the record, and can be reopened as it stands
            now.
          </p>
          {hasMoved && (
            <div className="notice caution" role="alert" data-testid="decide-moved">
              <Icon name="warning" />
              <p>
                The record has changed since you opened this. The gate now says “{readiness.headline}”{" "}
                <button
                  type="button"
                  className="link"
                  data-testid="decide-refresh"
                  onClick={() => {
                    setSeen(readiness);
                    decide.reset();
                  }}
                >
                  Decide on that
                </button>
              </p>
            </div>
          )}
          {decide.error && !hasMoved && <FaultNotice fault={faultOf(decide.error)} />}
        </div>
        <FormFoot testId="decide-submit" disabled={reason.trim() === "" || isBusy || hasMoved} onCancel={onClose}>
          {isAgainst ? "Ship against the gate" : `Record the decision to ${choice}`}
        </FormFoot>
      </Form>
    </Modal>
  );
}
