import { useEffect, useRef, type KeyboardEvent } from "react";

import type { Figure as FigureData, SystemId } from "../bindings";
import { hasRows } from "../figure/basis";
import { Figure } from "../figure/Figure";

type Props = { systems: FigureData[]; selected: SystemId | null; onSelect: (id: SystemId) => void };

const STEPS: Partial<Record<string, number>> = { ArrowLeft: -1, ArrowRight: 1 };

/** Systems side by side, never pooled. One tab stop, since there may be thirty. */
export function SystemStrip({ systems, selected, onSelect }: Props) {
  const strip = useRef<HTMLDivElement>(null);
  const datasetsDiffer = new Set(systems.map(({ dataset }) => dataset)).size > 1;
  const present = systems.findIndex(
    (one) => one.system === selected?.system && one.dataset === selected.dataset && hasRows(one) === !selected.reported,
  );

  // The latest system is the default and comes last, so it may start out of sight.
  useEffect(() => {
    strip.current?.children[present]?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }, [present]);

  const onKeyDown = (event: KeyboardEvent, index: number) => {
    const step = STEPS[event.key];
    if (step === undefined) return;
    event.preventDefault();
    strip.current?.querySelectorAll("button")[index + step]?.focus();
  };

  return (
    <div ref={strip} className="systems" role="toolbar" aria-label="Systems">
      {systems.map((figure, index) => {
        const { dataset, system } = figure;
        const reported = !hasRows(figure);
        return (
          <button
            key={JSON.stringify([dataset, system, reported])}
            className="card system-card"
            data-testid="system-card"
            data-system={system}
            data-dataset={dataset}
            data-basis={figure.basis}
            aria-pressed={index === present}
            tabIndex={index === Math.max(present, 0) ? 0 : -1}
            onClick={() => onSelect({ dataset, system, reported })}
            onKeyDown={(event) => onKeyDown(event, index)}
          >
            <span className="system-name" title={datasetsDiffer ? `${system}, in ${dataset}` : system}>
              <span className="strong">{system}</span>
              {datasetsDiffer && <span className="truncated muted small">{dataset}</span>}
            </span>
            <Figure variant="summary" figure={figure} />
          </button>
        );
      })}
    </div>
  );
}
