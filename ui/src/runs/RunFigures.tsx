import { useState } from "react";

import type { Figure as FigureData } from "../bindings";
import { FigureLines } from "../dashboard/Figures";
import { Figure } from "../figure/Figure";
import { runGroups, spread } from "./groups";

function isSpending({ metric }: FigureData): boolean {
  return metric === "mean_cost" || metric === "median_latency_ms" || metric === "p95_latency_ms";
}

/** All but the first, which stands beside the chart. */
export function RunFigures({ figures }: { figures: FigureData[] }) {
  const [all, setAll] = useState(false);
  const { leads, criteria, passHats, agreement, rest } = runGroups(figures);
  const few = spread(passHats);
  const spending = rest.filter(isSpending);
  const recordsNone = spending.length > 0 && spending.every(({ n }) => n === 0);
  return (
    <>
      <div className="run-figures">
        {leads.slice(1).map((figure) => (
          <Figure key={figure.display.label} variant="primary" figure={figure} />
        ))}
        {criteria.map((figure) => (
          <Figure key={figure.metric} variant="small" figure={figure} />
        ))}
        {passHats.length + agreement.length > 0 && (
          <FigureLines
            figures={[...(all ? passHats : few), ...agreement]}
            data-testid="repeats"
            role="group"
            aria-label="Repeated runs"
          >
            {few.length < passHats.length && (
              <button className="link small lines-foot" aria-expanded={all} onClick={() => setAll(!all)}>
                {all ? "Show fewer" : `Show every k, to ${passHats.length}`}
              </button>
            )}
            {passHats.length === 1 && (
              <p className="muted small lines-foot">
                Most cases ran once, so this says nothing of whether they pass again.
              </p>
            )}{" "}
          </FigureLines>
        )}
        <FigureLines figures={rest.filter((figure) => figure !== figures[0] && !(recordsNone && isSpending(figure)))} />
      </div>
      {recordsNone && <p className="muted small">No run records a cost or a latency.</p>}
    </>
  );
}
