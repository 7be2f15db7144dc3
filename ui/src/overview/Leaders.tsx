import { call } from "../backend/call";
import { isLoading, useStoreQuery } from "../backend/reading";
import { commands } from "../bindings";
import { QueryStatus } from "../controls/QueryStatus";
import { defaultQuery } from "../dashboard/choices";
import { Provenance } from "../figure/Badges";
import { Figure, FindingButton } from "../figure/Figure";
import { NO_FILTER } from "../filter/filter";
import type { Place } from "../shell/place";

const MOST_LEADERS = 5;
const QUERY = defaultQuery("leaderboard", NO_FILTER);

/** The top of the leaderboard that Compare opens on. */
export function Leaders({ onMove }: { onMove: (change: Partial<Place>) => void }) {
  const board = useStoreQuery(["leaders"], () => call(commands.dashboard(QUERY)));
  if (board.error) return <QueryStatus query={board} />;
  if (!board.data) return <div className="skeleton" style={{ height: 160 }} aria-busy />;
  const { panel, systems } = board.data;
  if (!panel) return null;
  const rows = panel.tables[0]?.rows ?? [];
  return (
    <section className="card" data-testid="leaders" aria-busy={isLoading(board) || undefined}>
      <header className="card-head">
        <h2>{panel.headline}</h2>
        <button
          className="link card-action"
          data-testid="leaders-open"
          onClick={() => onMove({ page: "leaderboard", filter: NO_FILTER, focus: null })}
        >
          {systems.length > 1 ? `All ${systems.length} leaderboards` : "The leaderboard"}
        </button>
      </header>
      <p className="muted small">{panel.detail}</p>
      <table className="table overview-leaders" aria-label="Leaders">
        <tbody>
          {panel.leaders.slice(0, MOST_LEADERS).map(({ system, among_best }, place) => {
            const figure = rows[place]?.figures[0];
            return (
              figure && (
                <tr key={system}>
                  <th scope="row">
                    <span className="strong">{system}</span>{" "}
                    {among_best && <span className="muted small">Among the best</span>}
                  </th>
                  <td className="numeric">
                    <Figure variant="cell" figure={figure} subject={system} />
                  </td>
                  <td>
                    {figure.claim.finding !== "descriptive" && <FindingButton figure={figure} />}{" "}
                    {figure.claim.baseline && <span className="muted small">against {figure.claim.baseline.name}</span>}
                  </td>
                  <td className="numeric">
                    <Provenance figure={figure} />
                  </td>
                </tr>
              )
            );
          })}
        </tbody>
      </table>
    </section>
  );
}
