import "./chart.css";

import { useRef, useState, type ReactNode } from "react";

import { faultOf } from "../backend/call";
import { isLoading } from "../backend/reading";
import type { ChartInfo, Query } from "../bindings";
import { FaultNotice } from "../controls/FaultNotice";
import { Drawing } from "./Drawing";
import { SaveChart } from "./SaveChart";
import { useChart } from "./useChart";
import { useRoom } from "./useRoom";
import { useWidth } from "./useWidth";

type Props = {
  info: ChartInfo;
  /** A half chart with no other to sit beside. */
  alone?: boolean;
  /** It opens the page, and is whole on the first screen. */
  leads?: boolean;
  query: Query;
  pickers: ReactNode;
};

export function ChartCard({ info, alone = false, leads = false, query, pickers }: Props) {
  const { measure, width, resizing } = useWidth();
  const head = useRef<HTMLElement>(null);
  const room = useRoom(head, leads);
  const chart = useChart(query, info.id, leads && room === null ? 0 : width, room);
  const [saving, setSaving] = useState(false);

  return (
    <section
      className="card chart-card"
      data-half={info.half && !alone}
      data-alone={alone}
      data-leads={leads}
      data-testid={`chart-${info.id}`}
      aria-busy={isLoading(chart) || resizing || undefined}
    >
      <header ref={head} className="card-head">
        <h2>{info.title}</h2>
        {pickers}
        <button className="link card-action" data-testid={`save-${info.id}`} onClick={() => setSaving(true)}>
          Save chart…
        </button>
      </header>
      <div ref={measure} className="chart-frame" data-stale={chart.isPlaceholderData}>
        {chart.error && <FaultNotice fault={faultOf(chart.error)} onRetry={chart.refetch} />}
        {chart.data && <Drawing chart={chart.data} />}
        {chart.isPending && <div className="skeleton" />}
      </div>
      {info.note && <p className="card-note">{info.note}</p>}
      {saving && <SaveChart info={info} query={query} onClose={() => setSaving(false)} />}
    </section>
  );
}
