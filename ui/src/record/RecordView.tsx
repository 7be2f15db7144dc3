import "./record.css";

import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";

import { call, faultOf } from "../backend/call";
import { useReading } from "../backend/reading";
import { refreshStatus } from "../backend/status";
import { commands } from "../bindings";
import { FaultNotice } from "../controls/FaultNotice";
import { Icon } from "../controls/Icon";
import { Select } from "../controls/Select";
import { announce, announceFailure } from "../controls/toasts";
import { Batches } from "./Batches";

export function RecordView() {
  const { store } = useReading();
  return (
    <div className="stack">
      <header className="page-head">
        <h1>The record</h1>
        <p className="muted">
          It only grows: a correction or a retraction is added, and what it replaces stays visible. This page is the
          whole store, whatever the filter.
        </p>
      </header>
      <div className="record-cards">
        {/* A verdict holds only for the revision that was checked. */}
        <Integrity key={store.revision} />
        <Zone key={`zone ${store.zone}`} />
      </div>
      <Batches />
    </div>
  );
}

function Integrity() {
  const verify = useMutation({ mutationFn: () => call(commands.verify()) });
  const { data } = verify;
  return (
    <section className="card stack" aria-busy={verify.isPending || undefined}>
      <h2>Integrity</h2>
      <p className="muted">Reads every segment again, and checks it against its chain of hashes.</p>
      <div className="cluster">
        <button className="button" data-testid="verify" disabled={verify.isPending} onClick={() => verify.mutate()}>
          {verify.isPending ? "Verifying…" : "Verify"}
        </button>
      </div>
      {verify.error && <FaultNotice fault={faultOf(verify.error)} />}
      {data && (
        <div className="notice" role="status" data-testid="verification" data-consistent={data.consistent}>
          <Icon name={data.consistent ? "check" : "warning"} />
          <div>
            <p className="strong">{data.summary}</p>
            {data.faults.map((fault, index) => (
              <p key={index}>{fault}</p>
            ))}
          </div>
        </div>
      )}
    </section>
  );
}

function Zone() {
  const { store } = useReading();
  // A change is written to the record, so it waits for the button: arrow keys would pass through many zones.
  const [zone, setZone] = useState(store.zone);
  const zones = useQuery({ queryKey: ["zones"], queryFn: () => call(commands.zones()) });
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
      <div className="cluster">
        <Select data-testid="zone" aria-label="The store’s time zone" value={zone} onChoose={setZone}>
          {[...new Set([store.zone, ...(zones.data ?? [])])].map((name) => (
            <option key={name} value={name}>
              {name}
            </option>
          ))}
        </Select>
        <button
          className="button"
          data-testid="zone-save"
          disabled={zone === store.zone || store.as_of !== null || save.isPending}
          onClick={() => save.mutate()}
        >
          Change zone
        </button>
      </div>
      {zones.error && <FaultNotice fault={faultOf(zones.error)} onRetry={zones.refetch} />}
    </section>
  );
}
