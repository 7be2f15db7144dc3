import "./record.css";

import { useMutation } from "@tanstack/react-query";
import { useState } from "react";

import { canBackUp, useCanWrite } from "../backend/access";
import { call, faultOf } from "../backend/call";
import { useReading, useZones } from "../backend/reading";
import { refreshStatus } from "../backend/status";
import { commands } from "../bindings";
import { FaultNotice } from "../controls/FaultNotice";
import { options, Select } from "../controls/Select";
import { announce, announceFailure } from "../controls/toasts";
import type { Actions } from "../shell/actions";
import { TeamCard } from "../team/TeamCard";
import { Batches } from "./Batches";
import { Integrity } from "./Integrity";

export function RecordView({ actions }: { actions: Actions }) {
  const { store } = useReading();
  return (
    <div className="stack">
      <header className="page-head">
        <h1>The record</h1>
        <p className="muted">
          It only grows: a correction or a retraction is added, and what it replaces stays visible.
        </p>
      </header>
      <div className="record-cards">
        <Integrity />
        {canBackUp(store) && <Backups actions={actions} />}
        <Zone key={`zone ${store.zone}`} />
      </div>
      {store.access.member && store.access.house && !store.as_of && <TeamCard />}
      <Batches />
    </div>
  );
}

function Backups({ actions }: { actions: Actions }) {
  const { team } = useReading().store;
  return (
    <section className="card stack">
      <h2>Backups</h2>
      <p className="muted">
        A backup is safe while the store is in use. A restore writes a backup into a file and opens it, and never loses
        a record.
      </p>
      <div className="cluster">
        <button className="button" data-testid="back-up" onClick={actions.backUp}>
          Back up…
        </button>
        <button className="button" data-testid="restore" onClick={actions.restore}>
          Restore…
        </button>
        {!team && (
          <button className="button" data-testid="copy-to-team" onClick={() => actions.openDialog("copy-to-team")}>
            Copy to a team…
          </button>
        )}
      </div>
    </section>
  );
}

function Zone() {
  const { store } = useReading();
  const canWrite = useCanWrite();
  // A change is written to the record, so it waits for the button: arrow keys would pass through many zones.
  const [zone, setZone] = useState(store.zone);
  const zones = useZones();
  const save = useMutation({
    mutationFn: () => call(commands.setZone(zone)),
    onSuccess: async () => {
      await refreshStatus();
      announce(`Days now follow ${zone}.`);
    },
    onError: announceFailure,
  });

  return (
    <section className="card stack" aria-busy={zones.isPending || save.isPending || undefined}>
      <h2>Time zone</h2>
      <p className="muted">Days, weeks and months follow this zone, in every view and filter.</p>
      {canWrite ? (
        <div className="cluster">
          <Select data-testid="zone" aria-label="The store’s time zone" value={zone} onChoose={setZone}>
            {options([...new Set([store.zone, ...(zones.data ?? [])])])}
          </Select>
          <button
            className="button"
            data-testid="zone-save"
            disabled={zone === store.zone || save.isPending}
            onClick={() => save.mutate()}
          >
            Change zone
          </button>
        </div>
      ) : (
        <p className="strong" data-testid="zone-shown">
          {store.zone}
        </p>
      )}
      {zones.error && <FaultNotice fault={faultOf(zones.error)} onRetry={zones.refetch} />}
    </section>
  );
}
