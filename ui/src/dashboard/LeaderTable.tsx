import { useState } from "react";

import { useCanWrite } from "../backend/access";
import type { FigureTable, Leader, Versus } from "../bindings";
import { useFew } from "../controls/useFew";
import { grouped } from "../controls/words";
import { Provenance } from "../figure/Badges";
import { Figure, FindingButton } from "../figure/Figure";
import { ReferenceDialog } from "./ReferenceDialog";

const FIRST_ROWS = 20;

type Props = { leaders: Leader[]; table: FigureTable; onCompare: (versus: Versus) => void };

export function LeaderTable({ leaders, table, onCompare }: Props) {
  const canWrite = useCanWrite();
  const [ticked, setTicked] = useState(leaders.slice(0, 2).map(({ system }) => system));
  const [naming, setNaming] = useState(false);
  const [listed, showAll] = useFew(leaders, FIRST_ROWS);
  const [candidate, baseline] = leaders.filter(({ system }) => ticked.includes(system));
  const headings = table.rows[0]?.figures ?? [];
  const places = headings
    .map((_, place) => place)
    .filter((place) => place === 0 || table.rows.some(({ figures }) => figures[place]?.value !== null));
  const baselineName = headings[0]?.claim.baseline?.name;
  const hasFindings = table.rows.some(({ figures }) => figures[0]?.claim.finding !== "descriptive");
  const isOneBaseline = table.rows.every(({ figures }) => figures[0]?.claim.baseline?.name === baselineName);
  // A third tick takes the place of the older one.
  const tick = (system: string) =>
    setTicked(ticked.includes(system) ? ticked.filter((other) => other !== system) : [...ticked.slice(-1), system]);

  return (
    <section className="card" data-testid="leaderboard">
      <div className="table-scroll">
        <table className="table figure-table leaders" aria-label={table.title}>
          <thead>
            <tr>
              <th scope="col">Rank</th>
              <th scope="col">System</th>
              {places.map((place) => (
                <th key={place} scope="col" className="numeric" title={headings[place]?.display.meaning}>
                  {headings[place]?.display.label}
                </th>
              ))}
              <th scope="col" className="numeric" title="What it is scored on, of all that any system is">
                Answered
              </th>
              {hasFindings && (
                <th scope="col">Against {baselineName && isOneBaseline ? baselineName : "its baseline"}</th>
              )}
              <th scope="col" className="numeric">
                Evidence
              </th>
            </tr>
          </thead>
          <tbody>
            {listed.map((leader, index) => {
              const figures = table.rows[index]?.figures ?? [];
              const [first] = figures;
              return (
                <tr key={leader.system} data-testid="leader" data-system={leader.system} data-best={leader.among_best}>
                  <td className="muted">{leader.rank ?? "Unranked"}</td>
                  <th scope="row">
                    <div className="cluster">
                      <label className="cluster">
                        <input
                          type="checkbox"
                          checked={ticked.includes(leader.system)}
                          onChange={() => tick(leader.system)}
                        />
                        <span className="truncated" title={leader.system}>
                          {leader.system}
                        </span>
                      </label>
                      {leader.among_best && (
                        <span className="badge" data-tone="blue" title="These results cannot tell it from the best">
                          Among the best
                        </span>
                      )}
                      {leader.is_reference && <span className="badge">Reference</span>}
                    </div>
                  </th>
                  {places.map((place) => (
                    <td key={place} className="numeric">
                      {figures[place] && <Figure variant="cell" figure={figures[place]} subject={leader.system} />}
                    </td>
                  ))}
                  <td className="numeric">
                    {grouped(leader.answered)} of {grouped(leader.asked)}
                  </td>
                  {hasFindings && (
                    <td>{first && first.claim.finding !== "descriptive" && <FindingButton figure={first} />}</td>
                  )}
                  <td className="numeric">{first && <Provenance figure={first} />}</td>
                </tr>
              );
            })}
          </tbody>
        </table>
      </div>
      <div className="cluster leaders-foot">
        <button
          className="button"
          data-testid="compare-ticked"
          disabled={!candidate || !baseline}
          onClick={() => {
            if (candidate && baseline)
              onCompare({ candidate: candidate.system, baseline: baseline.system, on: candidate.on });
          }}
        >
          Compare the two ticked
        </button>
        {canWrite && leaders[0]?.on !== "runs" && (
          <button className="button" data-testid="name-reference" onClick={() => setNaming(true)}>
            Name a reference…
          </button>
        )}
        {showAll}
      </div>
      {naming && <ReferenceDialog leaders={leaders} onClose={() => setNaming(false)} />}
    </section>
  );
}
