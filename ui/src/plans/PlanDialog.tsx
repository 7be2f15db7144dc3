import "./plans.css";

import { useState, type ReactNode } from "react";

import { faultOf } from "../backend/call";
import { isLoading, useStoreQuery } from "../backend/reading";
import { FaultNotice } from "../controls/FaultNotice";
import { Field } from "../controls/Field";
import { Form } from "../controls/Form";
import { Icon } from "../controls/Icon";
import { Modal } from "../controls/Modal";
import { useDebounced } from "../controls/useDebounced";
import { NO_PLANS, type Draft } from "./draft";
import { tryOut, useRegister } from "./useRegister";

const TRIAL_DELAY_MS = 300;

type Props = {
  title: string;
  subtitle?: string;
  /** Starts its test ids: `<name>-dialog`, `-preview`, `-amend-reason` and `-submit`. */
  name: string;
  action: string;
  amending?: boolean;
  draft: Draft;
  onClose: () => void;
  children?: ReactNode;
};

/** A form for plans. As it is filled in, a dry run says what registering them would do. */
export function PlanDialog({ title, subtitle, name, action, amending = false, draft, onClose, children }: Props) {
  const [reason, setReason] = useState("");
  const register = useRegister();
  const plans = "plans" in draft ? draft.plans : null;
  const text = JSON.stringify(plans);
  const isSettled = useDebounced(text, TRIAL_DELAY_MS) === text;
  const trial = useStoreQuery(
    ["trial", text, amending],
    () => tryOut(plans ?? NO_PLANS, amending),
    plans !== null && isSettled && !register.isPending && !register.isSuccess,
  );

  const tried = plans && trial.data;
  const amends = amending || tried?.amends === true;
  const refused = register.error && JSON.stringify(register.variables.plans) === text ? register.error : null;
  const fault = refused ? faultOf(refused) : tried?.fault;
  const isBusy = plans !== null && isLoading(trial);
  const isReady =
    plans !== null && !register.isPending && (!amends || reason.trim() !== "") && (isBusy || !tried?.fault);

  return (
    <Modal
      shape="form"
      title={title}
      subtitle={subtitle}
      testId={`${name}-dialog`}
      guarded
      locked={register.isPending}
      onClose={onClose}
    >
      <Form
        className="plan-form"
        busy={isBusy || register.isPending}
        onSubmit={() => {
          if (isReady) register.mutate({ plans, amend: amends ? reason.trim() : null }, { onSuccess: onClose });
        }}
      >
        {children && <div className="modal-body">{children}</div>}
        <div className="plan-verdict" data-testid={`${name}-preview`} data-refused={Boolean(fault)} aria-live="polite">
          {"lacks" in draft && <p className="muted">{draft.lacks}</p>}
          <div data-stale={isBusy}>
            {fault ? <FaultNotice fault={fault} /> : tried && <Summary lines={tried.summary} />}
          </div>
        </div>
        <footer className="modal-foot plan-foot">
          {amends && (
            <Field label="Reason for amending" data-testid={`${name}-amend-reason`} value={reason} onEdit={setReason} />
          )}
          <button type="button" className="button" disabled={register.isPending} onClick={onClose}>
            Cancel
          </button>
          <button className="button primary" data-testid={`${name}-submit`} disabled={!isReady}>
            {amends ? "Amend" : action}
          </button>
        </footer>
      </Form>
    </Modal>
  );
}

function Summary({ lines }: { lines: string[] }) {
  return (
    <div className="notice">
      <Icon name="info" />
      <div>
        {lines.map((line, index) => (
          <p key={index}>{line}</p>
        ))}
      </div>
    </div>
  );
}
