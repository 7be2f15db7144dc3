import { useEffect, useRef, type CSSProperties, type KeyboardEvent } from "react";

import type { Figure as FigureData, SystemId } from "../bindings";
import { useWidth } from "../chart/useWidth";
import { Icon } from "../controls/Icon";
import { hasRows } from "../figure/basis";
import { Figure } from "../figure/Figure";
import { systemOf } from "./SystemPicker";

type Props = { systems: FigureData[]; selected: SystemId; onSelect: (id: SystemId) => void };

const STEPS: Partial<Record<string, number>> = { ArrowLeft: -1, ArrowRight: 1 };
/** The narrowest card that holds its figure, with its gap. */
const CARD_PX = 256;

/** Systems side by side, never pooled. One tab stop, since there may be thirty. */
export function SystemStrip({ systems, selected, onSelect }: Props) {
  const strip = useRef<HTMLDivElement>(null);
  const { measure, width } = useWidth();
  const fit = Math.max(1, Math.min(systems.length, Math.floor(width / CARD_PX)));
  const datasetsDiffer = new Set(systems.map(({ dataset }) => dataset)).size > 1;
  const present = systems.findIndex(
    (one) => one.system === selected.system && one.dataset === selected.dataset && hasRows(one) === !selected.reported,
  );

  // The latest system is the default and comes last, so it may start out of sight. The page itself must stay put.
  useEffect(() => {
    const row = strip.current;
    const card = strip.current?.children[present];
    if (!row || !card) return;
    const frame = row.getBoundingClientRect();
    const box = card.getBoundingClientRect();
    row.scrollLeft += Math.max(0, box.right - frame.right) + Math.min(0, box.left - frame.left);
  }, [present, fit]);

  // The keyboard has the arrow keys, so these are not tab stops.
  const stepper = (way: "left" | "right", label: string) => (
    <button
      className="icon-button"
      tabIndex={-1}
      aria-label={label}
      title={label}
      onClick={() => strip.current?.scrollBy({ left: strip.current.clientWidth * (way === "left" ? -1 : 1) })}
    >
      <Icon name={way} />
    </button>
  );

  const onKeyDown = (event: KeyboardEvent, index: number) => {
    const step = STEPS[event.key];
    if (step === undefined) return;
    event.preventDefault();
    strip.current?.querySelectorAll("button")[index + step]?.focus();
  };

  return (
    <div ref={measure} className="system-strip" style={{ "--fit": fit } as CSSProperties}>
      <div ref={strip} className="systems" role="toolbar" aria-label="Systems">
        {systems.map((figure, index) => {
          const { dataset, system, reported } = systemOf(figure);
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
      {systems.length > fit && (
        <div className="system-steps">
          {stepper("left", "Earlier systems")}
          <span className="muted small" title={`${systems.length} systems`}>
            {systems.length}
          </span>
          {stepper("right", "Later systems")}
        </div>
      )}
    </div>
  );
}
