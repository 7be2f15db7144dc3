import type { Strip } from "../bindings";
import { grouped } from "../controls/words";
import { Glyph } from "./Glyph";
import { lookOf, statusLabel } from "./status";

type Props = {
  strip: Strip;
  /** The row of the run on show. */
  selected?: number | null;
  /** Its list moves the focus, so the marks are no tab stops of their own. */
  roving?: boolean;
  onOpen: (row: number) => void;
};

/** A mark for each run of one case. */
export function TrialStrip({ strip, selected, roving = false, onOpen }: Props) {
  return (
    <span className="strip">
      <span className="strip-counts">{strip.counts}</span>
      <span className="strip-marks">
        {strip.marks.map(({ row, trial, status, serious }) => {
          const label = `${trial === "" ? "Run" : `Trial ${trial}`}: ${statusLabel(status, serious)}`;
          return (
            <button
              key={row}
              className="trial-mark"
              data-testid="trial-mark"
              data-status={status}
              aria-label={label}
              aria-pressed={selected === undefined ? undefined : selected === row}
              title={label}
              tabIndex={roving ? -1 : undefined}
              onClick={(event) => {
                // The line around it opens the worst run.
                event.stopPropagation();
                onOpen(row);
              }}
            >
              <Glyph look={lookOf(status, serious)} />
            </button>
          );
        })}
        {strip.more > 0 && (
          <span className="muted small" title="Further runs. The worst are the ones marked.">
            +{grouped(strip.more)}
          </span>
        )}
      </span>
    </span>
  );
}
