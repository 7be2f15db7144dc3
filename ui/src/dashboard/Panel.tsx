import type { Figure as FigureData, PanelView, Query } from "../bindings";
import { ChartCard } from "../chart/ChartCard";
import { Figure } from "../figure/Figure";
import { slicesOnChart } from "./choices";
import { FigureTable } from "./FigureTable";
import { loneHalves } from "./layout";
import { ByPicker, ChartPickers, type Picking } from "./Pickers";

/** With more than this beside the primary figure, cards would push the charts off the first screen. */
const MOST_SMALL_CARDS = 2;

type Props = { panel: PanelView; drawn: Query; picking: Picking };

/** One system: the answer in a sentence, then figures, charts and tables. */
export function Panel({ panel, drawn, picking }: Props) {
  const slices = panel.tables.find(({ id }) => id === "slices");
  const pickerOnChart = panel.charts.some(({ id }) => slicesOnChart(drawn.view, id));
  const lone = loneHalves(panel.charts);

  return (
    <>
      <header className="page-head">
        <h1 data-testid="headline">{panel.headline}</h1>
        <p className="muted">{panel.detail}</p>
      </header>
      <Figures figures={panel.figures} />
      {panel.charts.length > 0 && (
        <div className="charts">
          {panel.charts.map((info) => (
            <ChartCard
              key={info.id}
              info={info}
              alone={lone.includes(info.id)}
              query={drawn}
              pickers={<ChartPickers chart={info.id} along={panel.along} picking={picking} />}
            />
          ))}
        </div>
      )}
      {/* One card with or without slices, so that the picker keeps the focus as they come and go. */}
      {(slices ?? !pickerOnChart) && (
        <section className="card" data-testid={slices && "table-slices"}>
          <header className="card-head">
            <h2>{slices?.title ?? "Where does it work?"}</h2>
            {!pickerOnChart && <ByPicker picking={picking} />}
          </header>
          {slices && <FigureTable key={slices.heading} table={slices} />}
        </section>
      )}
      {panel.tables
        .filter((table) => table !== slices)
        .map((table) => (
          <section key={table.id} className="card" data-testid={`table-${table.id}`}>
            <header className="card-head">
              <h2>{table.title}</h2>
            </header>
            <FigureTable table={table} />
          </section>
        ))}
    </>
  );
}

function Figures({ figures: [primary, ...rest] }: { figures: FigureData[] }) {
  if (!primary) return null;
  const variant = rest.length > MOST_SMALL_CARDS ? "line" : "small";
  return (
    <div className="figures">
      <Figure variant="primary" figure={primary} />
      {rest.length > 0 && (
        <div className={variant === "line" ? "card figure-lines" : "figure-cards"}>
          {rest.map((figure, index) => (
            <Figure key={`${figure.metric} ${index}`} variant={variant} figure={figure} />
          ))}
        </div>
      )}
    </div>
  );
}
