import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";

import { call, faultOf } from "../backend/call";
import { storeKey, useReading } from "../backend/reading";
import { refreshStatus } from "../backend/status";
import { commands, type Action, type BatchInfo } from "../bindings";
import { TellClients } from "../clients/TellClients";
import { FaultNotice } from "../controls/FaultNotice";
import { Field } from "../controls/Field";
import { Form } from "../controls/Form";
import { FormFoot } from "../controls/FormFoot";
import { Modal } from "../controls/Modal";
import { announce } from "../controls/toasts";
import { Withheld } from "./Withheld";

const EFFECTS: Partial<Record<Action, string>> = {
  regime: "The rule is removed, and its labels with it. It stays in the record, with your name and your reason.",
  annotate: "The note is taken back. It stays in the record, with your name and your reason.",
  invalidate: "What it invalidated counts again. It stays in the record, with your name and your reason.",
};

export function RetractDialog({ batch, onClose }: { batch: BatchInfo; onClose: () => void }) {
  const [reason, setReason] = useState("");
  // All that is left to do to a retracted batch is to withhold it.
  const [misfiled, setMisfiled] = useState(!batch.retractable);
  const [tell, setTell] = useState(false);
  const [unsettle, setUnsettle] = useState(false);
  const { store } = useReading();
  const retract = useMutation({
    mutationFn: () => {
      const request = { batch: batch.id, reason: reason.trim() };
      if (misfiled) return call(commands.retractMisfiled({ ...request, unsettle }));
      return call(commands.retract({ ...request, tell_clients: tell }));
    },
    onSuccess: async ({ summary }) => {
      await refreshStatus();
      announce(summary);
      onClose();
    },
  });
  const planned = useQuery({
    queryKey: storeKey(store, "withholding", batch.id),
    queryFn: () => call(commands.planWithholding(batch.id)),
    enabled: misfiled && !retract.isPending,
  });
  const plan = planned.data;
  const mayWithhold = plan !== undefined && (plan.unsettled.length === 0 || unsettle);
  const ready = reason.trim() !== "" && (!misfiled || mayWithhold);

  return (
    <Modal
      shape="dialog"
      title={batch.retractable ? "Retract this batch?" : "Withhold this batch from its clients?"}
      subtitle={batch.summary}
      testId="retract-dialog"
      onClose={onClose}
    >
      <Form
        busy={retract.isPending}
        onSubmit={() => {
          if (ready) retract.mutate();
        }}
      >
        <div className="modal-body stack">
          <p>
            {batch.retractable
              ? (EFFECTS[batch.action] ??
                "Its records stop counting. They stay in the record, with your name and your reason.")
              : "Its clients can still read its records."}
          </p>
          <Field label="Reason" data-testid="retract-reason" data-autofocus value={reason} onEdit={setReason} />
          {batch.withholdable && (
            <label className="misfiled">
              <input
                type="checkbox"
                data-testid="retract-misfiled"
                checked={misfiled}
                disabled={!batch.retractable}
                onChange={(event) => setMisfiled(event.target.checked)}
              />
              It was filed under the wrong client
              <span className="muted small">
                Its clients then get only its hashes, and never your reason. Slices that were already issued still hold
                it.
              </span>
            </label>
          )}
          {!misfiled && <TellClients what="the reason" audiences={batch.audiences} checked={tell} onChange={setTell} />}
          {misfiled && plan && <Withheld plan={plan} unsettle={unsettle} onUnsettle={setUnsettle} />}
          {misfiled && planned.error && <FaultNotice fault={faultOf(planned.error)} onRetry={planned.refetch} />}
          {retract.error && <FaultNotice fault={faultOf(retract.error)} />}
        </div>
        <FormFoot testId="retract-submit" disabled={!ready || retract.isPending} cancel="Keep it" onCancel={onClose}>
          {!batch.retractable ? "Withhold" : misfiled ? "Retract and withhold" : "Retract"}
        </FormFoot>
      </Form>
    </Modal>
  );
}
