import type { Figure as FigureData, PanelView, Query, SystemId, Versus } from "../bindings";
import { ChartCard } from "../chart/ChartCard";
import { Select } from "../controls/Select";
import { loneHalves } from "./layout";
import { LeaderTable } from "./LeaderTable";

type Props = {
  panel: PanelView;
  /** The best figure of each leaderboard that the store has. */
  boards: FigureData[];
  drawn: Query;
  onFocus: (focus: SystemId) => void;
  onCompare: (versus: Versus) => void;
};

export function Leaderboard({ panel, boards, drawn, onFocus, onCompare }: Props) {
  const lone = loneHalves(panel.charts);
  const shown = boards.findIndex(
    ({ dataset, metric }) => dataset === panel.id.dataset && metric === panel.figures[0]?.metric,
  );
  const choose = (place: string) => {
    const board = boards[Number(place)];
    if (board) onFocus({ dataset: board.dataset, system: board.system, reported: false });
  };
  return (
    <>
      <header className="page-head with-actions">
        {boards.length > 1 && (
          <div className="cluster">
            <label className="picker-label">
              Dataset
              <Select data-testid="board" value={String(shown)} onChoose={choose}>
                {boards.map(({ dataset, display }, place) => (
                  <option key={place} value={place}>
                    {dataset}: {display.label}
                  </option>
                ))}
              </Select>
            </label>
          </div>
        )}
        <h1 data-testid="headline">{panel.headline}</h1>
        <p className="muted">{panel.detail}</p>
      </header>
      {panel.tables[0] && (
        <LeaderTable key={shown} leaders={panel.leaders} table={panel.tables[0]} onCompare={onCompare} />
      )}
      <div className="charts">
        {panel.charts.map((info) => (
          <ChartCard key={info.id} info={info} alone={lone.includes(info.id)} query={drawn} pickers={null} />
        ))}
      </div>
    </>
  );
}
