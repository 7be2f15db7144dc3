import type { Figure } from "../bindings";
import { RowsLink } from "./Breakdown";

type ReadingProps = {
  figure: Figure;
  linked?: boolean;
  interval?: boolean;
  level?: boolean;
  named?: boolean;
  countGiven?: boolean;
};

/** A rate leads with its counts, and a mean with its value. */
export function Reading({
  figure,
  linked = false,
  interval = true,
  level = false,
  named = false,
  countGiven = false,
}: ReadingProps) {
  const { display } = figure;
  const isRate = figure.k !== null;
  const value = <span data-undefined={figure.value === null}>{display.value}</span>;
  const counts = linked ? (
    <RowsLink figure={figure} plain={isRate}>
      {display.counts}
    </RowsLink>
  ) : (
    display.counts
  );
  return (
    <span className="reading">
      {named && <span className="truncated">{display.label}</span>}
      <span className="reading-lead">{isRate ? counts : value}</span>{" "}
      {!countGiven && <span>{isRate ? value : counts}</span>}{" "}
      {interval && figure.interval && display.interval && (
        <span title={`${intervalName(figure.interval.level)}: ${figure.interval.method}`}>
          {level ? `${intervalName(figure.interval.level)} ${display.interval}` : `(${display.interval})`}
        </span>
      )}
    </span>
  );
}

function intervalName(level: number): string {
  return `${Math.round(level * 100)}% interval`;
}

export function Why({ figure }: { figure: Figure }) {
  return figure.why && <p className="why muted small">{figure.why}</p>;
}
