import { useMutation } from "@tanstack/react-query";
import { useState } from "react";

import { call, faultOf } from "../backend/call";
import { refreshStatus } from "../backend/status";
import { commands, type Action, type BatchInfo } from "../bindings";
import { FaultNotice } from "../controls/FaultNotice";
import { Modal } from "../controls/Modal";
import { announce } from "../controls/toasts";

const EFFECTS: Partial<Record<Action, string>> = {
  annotate: "The note is taken back. It stays in the record, with your name and your reason.",
  invalidate: "What it invalidated counts again. It stays in the record, with your name and your reason.",
};

export function RetractDialog({ batch, onClose }: { batch: BatchInfo; onClose: () => void }) {
  const [reason, setReason] = useState("");
  const retract = useMutation({
    mutationFn: () => call(commands.retract(batch.id, reason.trim())),
    onSuccess: async ({ summary }) => {
      await refreshStatus();
      announce(summary);
      onClose();
    },
  });

  return (
    <Modal
      shape="dialog"
      title="Retract this batch?"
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
            {EFFECTS[batch.action] ??
              "Its records stop counting. They stay in the record, with your name and your reason."}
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
          {retract.error && <FaultNotice fault={faultOf(retract.error)} />}
        </div>
        <footer className="modal-foot">
          <button type="button" className="button" onClick={onClose}>
            Keep it
          </button>
          <button
            className="button primary"
            data-testid="retract-submit"
            disabled={reason.trim() === "" || retract.isPending}
          >
            Retract
          </button>
        </footer>
      </form>
    </Modal>
  );
}
