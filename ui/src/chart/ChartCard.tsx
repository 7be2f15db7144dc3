import "./chart.css";

import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";

import { call, faultOf } from "../backend/call";
import { isLoading } from "../backend/reading";
import { commands, type ChartInfo, type Query } from "../bindings";
import { FaultNotice } from "../controls/FaultNotice";
import { announce, announceFailure } from "../controls/toasts";
import { Drawing } from "./Drawing";
import { useChart } from "./useChart";
import { useWidth } from "./useWidth";

type Props = {
  info: ChartInfo;
  /** A half chart with no other to sit beside. */
  alone: boolean;
  query: Query;
  pickers: ReactNode;
};

export function ChartCard({ info, alone, query, pickers }: Props) {
  const { measure, width, resizing } = useWidth();
  const chart = useChart(query, info.id, width);
  const save = useMutation({
    mutationFn: () => call(commands.saveChart(query, info.id)),
    onSuccess: (path) => {
      if (path !== null) announce("Saved the chart.", path);
    },
    onError: announceFailure,
  });

  return (
    <section
      className="card chart-card"
      data-half={info.half && !alone}
      data-alone={alone}
      data-testid={`chart-${info.id}`}
      aria-busy={isLoading(chart) || resizing || undefined}
    >
      <header className="card-head">
        <h2>{info.title}</h2>
        {pickers}
        <button className="link card-action" disabled={save.isPending} onClick={() => save.mutate()}>
          Save chart
        </button>
      </header>
      <div ref={measure} className="chart-frame" data-stale={chart.isPlaceholderData}>
        {chart.error && <FaultNotice fault={faultOf(chart.error)} onRetry={chart.refetch} />}
        {chart.data && <Drawing chart={chart.data} />}
        {chart.isPending && <div className="skeleton" />}
      </div>
      {info.note && <p className="card-note">{info.note}</p>}
    </section>
  );
}
