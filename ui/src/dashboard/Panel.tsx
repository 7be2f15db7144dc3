import type { ReactNode } from "react";

import type { ChartInfo, Figure as FigureData, FigureTable as Table, PanelView, Query, SystemId } from "../bindings";
import { ChartCard } from "../chart/ChartCard";
import { Figure } from "../figure/Figure";
import { PairFigures } from "../figure/PairFigure";
import { isPaired, pairsOf } from "../figure/pairs";
import { valuesOf } from "../filter/filter";
import { Abstentions } from "../runs/Abstentions";
import { CasesCard } from "../runs/CasesCard";
import { CoverageCard } from "../runs/CoverageCard";
import { RunFigures } from "../runs/RunFigures";
import { slicesOnChart } from "./choices";
import { ExportRecalibration } from "./ExportRecalibration";
import { FigureCards, FigureLines } from "./Figures";
import { FigureTable } from "./FigureTable";
import { isWide, loneHalves } from "./layout";
import { ByPicker, ChartPickers, type Picking } from "./Pickers";
import { systemOf, SystemPicker } from "./SystemPicker";
import { SystemStrip } from "./SystemStrip";

/** With more than this beside the primary figure, they are listed as lines. */
const MOST_SMALL_CARDS = 2;

type Props = {
  panel: PanelView;
  drawn: Query;
  picking: Picking;
  tools: ReactNode;
  systems: FigureData[];
  onFocus: (focus: SystemId) => void;
};

/** One system: the answer in a sentence, then its chart and figures, the other systems, and the detail. */
export function Panel({ panel, drawn, picking, tools, systems, onFocus }: Props) {
  const paired = isPaired(panel);
  const slices = panel.tables.find(({ id }) => id === "slices");
  // With one client, the table of profiles only repeats the figures above it.
  const urgent = panel.tables.filter(({ id, rows }) => id === "falls" || (id === "profiles" && rows.length > 1));
  const others = panel.tables.filter((table) => table !== slices && !urgent.includes(table));
  const hidesFalls =
    drawn.view === "routing" &&
    valuesOf(drawn.filter, "system").length === 1 &&
    !panel.tables.some(({ id }) => id === "falls");
  const slicedChart = panel.charts.find(({ id }) => slicesOnChart(drawn.view, id, paired));
  // A heat map needs the whole width.
  const lead = panel.charts.find(({ id }) => id !== "heat_map");
  const charts = panel.charts.filter((info) => info !== lead);
  const lone = loneHalves(charts);
  const [primary, ...rest] = panel.figures;

  const isListed = !paired && drawn.view !== "runs" && drawn.view !== "routing" && rest.length > MOST_SMALL_CARDS;

  const chartCard = (info: ChartInfo) => (
    <ChartCard
      key={info.id}
      info={info}
      leads={info === lead}
      alone={lone.includes(info.id)}
      query={drawn}
      pickers={
        info === slicedChart ? (
          <ByPicker picking={picking} />
        ) : (
          <ChartPickers chart={info.id} panel={panel} picking={picking} />
        )
      }
    />
  );

  const tableCard = (table: Table) => (
    <section key={table.id} className="card" data-testid={`table-${table.id}`}>
      <header className="card-head">
        <h2>{table.title}</h2>
        {table.id === "recalibration" && <ExportRecalibration query={drawn} id={panel.id} />}
      </header>
      {table.id === "abstentions" ? <Abstentions table={table} /> : <FigureTable table={table} paired={paired} />}
    </section>
  );

  return (
    <>
      <header className="page-head with-actions">
        <div className="cluster">
          {systems.length > 1 && <SystemPicker ids={systems.map(systemOf)} selected={panel.id} onSelect={onFocus} />}
          {tools}
        </div>
        <h1 data-testid="headline">{panel.headline}</h1>
        <p className="muted">{panel.detail}</p>
      </header>
      <div className="lead" data-wide={lead !== undefined && isWide(lead.id)}>
        {lead && chartCard(lead)}
        <div className="stack">
          {paired ? (
            <PairFigures pairs={pairsOf(panel.figures)} />
          ) : (
            primary && <Figure key={primary.system} variant="primary" figure={primary} />
          )}
          {isListed && <FigureLines figures={rest} />}
        </div>
      </div>
      {drawn.view === "runs" ? (
        <RunFigures figures={panel.figures} />
      ) : (
        !isListed && !paired && <FigureCards figures={rest} />
      )}
      {systems.length > 1 && <SystemStrip systems={systems} selected={panel.id} onSelect={onFocus} />}
      {urgent.map(tableCard)}
      {hidesFalls && (
        <p className="card muted" data-testid="falls-hidden">
          The filter keeps one system. To see which skills fell between it and another, tick both under System.
        </p>
      )}
      {panel.cases > 0 && (
        <CasesCard
          onlyScores={panel.figures[0]?.metric === "mean_score"}
          query={drawn}
          versus={panel.versus}
          mixedKinds={panel.tables.some(({ id }) => id === "kinds")}
        />
      )}
      {charts.length > 0 && <div className="charts">{charts.map(chartCard)}</div>}
      {/* One card with or without slices, so that the picker keeps the focus as they come and go. */}
      {(slices ?? !slicedChart) && (
        <section className="card" data-testid={slices && "table-slices"}>
          <header className="card-head">
            <h2>{slices?.title ?? "Where does it work?"}</h2>
            {!slicedChart && <ByPicker picking={picking} />}
          </header>
          {slices && <FigureTable key={slices.heading} table={slices} paired={paired} />}
        </section>
      )}
      {panel.coverage && <CoverageCard coverage={panel.coverage} />}
      {others.map(tableCard)}
    </>
  );
}
