import "./overview.css";

import { useState } from "react";

import { faultOf } from "../backend/call";
import { isLoading, useReading } from "../backend/reading";
import { FaultNotice } from "../controls/FaultNotice";
import type { Place } from "../shell/place";
import { Alerts } from "./Alerts";
import { DigestDialog } from "./DigestDialog";
import { Leaders } from "./Leaders";
import { placeOf } from "./opening";
import { Tiles } from "./Tiles";
import { useAttention } from "./useAttention";

export function OverviewView({ onMove }: { onMove: (change: Partial<Place>) => void }) {
  const { store } = useReading();
  const attention = useAttention(store);
  const { data } = attention;
  const [digesting, setDigesting] = useState(false);
  return (
    <div className="stack" data-testid="overview">
      <header className="page-head with-actions" aria-busy={isLoading(attention) || undefined}>
        <div className="cluster">
          <button className="button" data-testid="digest" onClick={() => setDigesting(true)}>
            Save a digest…
          </button>
        </div>
        <h1 data-testid="headline" aria-live="polite">
          {data?.headline ?? (attention.error ? "Overview" : "Looking through the record…")}
        </h1>
        <p className="muted">{data?.watched}</p>
      </header>
      {attention.error && <FaultNotice fault={faultOf(attention.error)} onRetry={attention.refetch} />}
      {data && data.alerts.length > 0 && <Alerts alerts={data.alerts} onOpen={(alert) => onMove(placeOf(alert))} />}
      <Tiles onMove={onMove} />
      {store.views.includes("leaderboard") && <Leaders onMove={onMove} />}
      {digesting && <DigestDialog onClose={() => setDigesting(false)} />}
    </div>
  );
}
