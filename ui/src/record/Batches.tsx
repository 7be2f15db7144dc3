import { useMutation } from "@tanstack/react-query";
import { useState } from "react";

import { call, faultOf } from "../backend/call";
import { isLoading, useStoreQuery } from "../backend/reading";
import { refreshStatus } from "../backend/status";
import { commands, type BatchInfo } from "../bindings";
import { FaultNotice } from "../controls/FaultNotice";
import { Modal } from "../controls/Modal";
import { announce } from "../controls/toasts";
import { capitalised, grouped } from "../controls/words";

const FIRST_BATCHES = 50;

export function Batches() {
  const batches = useStoreQuery(["batches"], () => call(commands.batches()));
  const [all, setAll] = useState(false);
  const [retracting, setRetracting] = useState<BatchInfo | null>(null);
  const listed = batches.data ?? [];

  return (
    <section className="card" data-testid="batches" aria-busy={isLoading(batches) || undefined}>
      <header className="card-head">
        <h2>Batches, newest first</h2>
      </header>
      {batches.error && <FaultNotice fault={faultOf(batches.error)} onRetry={batches.refetch} />}
      {batches.data?.length === 0 && <p className="muted">Nothing has been recorded yet.</p>}
      {listed.length > 0 && (
        <table className="table batches" data-stale={batches.isPlaceholderData}>
          <thead>
            <tr>
              <th>When</th>
              <th>Action</th>
              <th>What</th>
              <th>Batch</th>
              <th>
                <span className="visually-hidden">Retraction</span>
              </th>
            </tr>
          </thead>
          <tbody>
            {(all ? listed : listed.slice(0, FIRST_BATCHES)).map((batch) => (
              <Batch key={batch.id} batch={batch} onRetract={() => setRetracting(batch)} />
            ))}
          </tbody>
        </table>
      )}
      {!all && listed.length > FIRST_BATCHES && (
        <button className="link table-more" onClick={() => setAll(true)}>
          Show all {grouped(listed.length)}
        </button>
      )}
      {retracting && <RetractDialog batch={retracting} onClose={() => setRetracting(null)} />}
    </section>
  );
}

function Batch({ batch, onRetract }: { batch: BatchInfo; onRetract: () => void }) {
  return (
    <tr data-testid="batch">
      <td>
        <p>{batch.at}</p>
        <p className="muted small">{batch.author}</p>
      </td>
      <td>{capitalised(batch.action)}</td>
      <td className="batch-what">
        <p>{batch.retracted === null ? batch.summary : <del>{batch.summary}</del>}</p>
        {batch.files.length > 0 && <p className="muted small">{batch.files.join(", ")}</p>}
        {batch.reason && <p className="small">Reason: {batch.reason}</p>}
        {batch.retracted && <p className="small">Retracted: {batch.retracted}</p>}
      </td>
      <td>
        <code>{batch.id}</code>
      </td>
      <td className="numeric">
        {batch.retracted !== null && (
          <span className="badge" data-tone="amber">
            Retracted
          </span>
        )}
        {batch.retractable && (
          <button className="link" data-testid="retract" onClick={onRetract}>
            Retract…
          </button>
        )}
      </td>
    </tr>
  );
}

function RetractDialog({ batch, onClose }: { batch: BatchInfo; onClose: () => void }) {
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
          <p>Its records stop counting. They stay in the record, with your name and your reason.</p>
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
