import { useMutation } from "@tanstack/react-query";
import { useState } from "react";

import { call, faultOf } from "../backend/call";
import { refreshStatus } from "../backend/status";
import { commands, type Action, type BatchInfo } from "../bindings";
import { FaultNotice } from "../controls/FaultNotice";
import { FormFoot } from "../controls/FormFoot";
import { Modal } from "../controls/Modal";
import { announce } from "../controls/toasts";

const EFFECTS: Partial<Record<Action, string>> = {
  annotate: "The note is taken back. It stays in the record, with your name and your reason.",
  invalidate: "What it invalidated counts again. It stays in the record, with your name and your reason.",
};

export function RetractDialog({ batch, onClose }: { batch: BatchInfo; onClose: () => void }) {
  const [reason, setReason] = useState("");
  // All that is left to do to a retracted batch is to withhold it.
  const [misfiled, setMisfiled] = useState(!batch.retractable);
  const retract = useMutation({
    mutationFn: () => call((misfiled ? commands.retractMisfiled : commands.retract)(batch.id, reason.trim())),
    onSuccess: async ({ summary }) => {
      await refreshStatus();
      announce(summary);
      onClose();
    },
  });

  return (
    <Modal
      shape="dialog"
      title={batch.retractable ? "Retract this batch?" : "Withhold this batch from its clients?"}
      subtitle={batch.summary}
      testId="retract-dialog"
      onClose={onClose}
    >
      <form
        aria-busy={retract.isPending || undefined}
        onSubmit={(event) => {
          event.preventDefault();
          retract.mutate();
        }}
      >
        <div className="modal-body stack">
          <p>
            {batch.retractable
              ? (EFFECTS[batch.action] ??
                "Its records stop counting. They stay in the record, with your name and your reason.")
              : "Its clients can still read its records."}
          </p>
          <label className="field">
            Reason
            <input
              className="input"
              data-testid="retract-reason"
              data-autofocus
              value={reason}
              onChange={(event) => setReason(event.target.value)}
            />
          </label>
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
                This withholds the batch from every client that it gave rows to, and cannot be undone. They get only its
                hashes, and never your reason. Slices that were already issued still hold it.
              </span>
            </label>
          )}
          {retract.error && <FaultNotice fault={faultOf(retract.error)} />}
        </div>
        <FormFoot
          testId="retract-submit"
          disabled={reason.trim() === "" || retract.isPending}
          cancel="Keep it"
          onCancel={onClose}
        >
          {!batch.retractable ? "Withhold" : misfiled ? "Retract and withhold" : "Retract"}
        </FormFoot>
      </form>
    </Modal>
  );
}
