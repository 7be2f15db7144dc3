import type { HTMLAttributes } from "react";

import type { Figure as FigureData } from "../bindings";
import { Provenance } from "../figure/Badges";
import { hasRows } from "../figure/basis";
import { RowsLink } from "../figure/Breakdown";
import { Figure } from "../figure/Figure";
import { commonCount } from "./layout";

/** A list of figures. The count and the class that they share are said once, above them. */
export function FigureLines({ figures, children, ...labels }: { figures: FigureData[] } & HTMLAttributes<HTMLElement>) {
  const [first] = figures;
  if (!first) return null;
  const isOneClass = figures.every(
    (one) =>
      one.evidence_class === first.evidence_class && one.standing === first.standing && one.basis === first.basis,
  );
  const common = hasRows(first) ? commonCount(figures) : undefined;
  return (
    <div className="card figure-lines" {...labels}>
      {isOneClass && (
        <header className="lines-head">
          <span className="muted">
            {common && (
              <>
                On <RowsLink figure={common}>{common.display.counts}</RowsLink>
              </>
            )}
          </span>
          <Provenance figure={first} />
        </header>
      )}
      {figures.map((figure, index) => (
        <Figure
          key={`${figure.metric} ${index}`}
          variant="line"
          figure={figure}
          classGiven={isOneClass}
          countGiven={isOneClass && figure.k === null && figure.display.counts === common?.display.counts}
        />
      ))}
      {children}
    </div>
  );
}

/** Figures that each have a baseline to show. */
export function FigureCards({ figures }: { figures: FigureData[] }) {
  return (
    figures.length > 0 && (
      <div className="figure-cards">
        {figures.map((figure, index) => (
          <Figure key={`${figure.metric} ${index}`} variant="small" figure={figure} />
        ))}
      </div>
    )
  );
}
