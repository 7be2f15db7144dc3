import type { ReactNode } from "react";

import type { Count, Figure, Part } from "../bindings";
import { grouped } from "../controls/words";
import { drillInto, useOpenRows } from "../rows/drill";
import { hasRows } from "./basis";

type Props = { figure: Figure; subject?: string };

function partName(part: Part): string {
  return typeof part === "string" ? part : (part.excluded ?? `not-passed-${part.non_pass}`);
}

function countText({ count, label }: Count): string {
  return `${grouped(count)} ${label}`;
}

/** A figure's main count, which opens the rows that were counted. */
export function RowsLink({ figure, subject, plain, children }: Props & { plain?: boolean; children: ReactNode }) {
  const openRows = useOpenRows();
  if (!hasRows(figure)) return children;
  return (
    <button
      className={plain ? "link plain" : "link"}
      data-testid="counted"
      onClick={() => openRows(drillInto(figure, "counted", figure.display.counts, subject))}
    >
      {children}
    </button>
  );
}

function CountLink({ figure, subject, count, keyed }: Props & { count: Count; keyed?: boolean }) {
  const openRows = useOpenRows();
  return (
    <button
      className="link"
      data-testid="count"
      onClick={() => openRows(drillInto(figure, count.part, countText(count), subject))}
    >
      {keyed && <span className="swatch" data-part={partName(count.part)} />}
      {countText(count)}
    </button>
  );
}

export function BreakdownBar({ figure }: Props) {
  return (
    <div className="breakdown-bar" aria-hidden="true">
      {figure.display.breakdown
        .filter(({ count }) => count > 0)
        .map((count) => (
          <span
            key={partName(count.part)}
            data-part={partName(count.part)}
            title={countText(count)}
            style={{ flexGrow: count.count }}
          />
        ))}
    </div>
  );
}

/** Where every row went: nothing vanishes. */
export function Breakdown({ figure }: Props) {
  const openRows = useOpenRows();
  if (!hasRows(figure)) return null;
  const { breakdown } = figure.display;
  const total = grouped(figure.total);
  return (
    <div className="breakdown">
      <BreakdownBar figure={figure} />
      <p className="counts">
        <button className="link plain muted" onClick={() => openRows(drillInto(figure, "total", `all ${total}`))}>
          Of {total}:
        </button>
        {breakdown.map((count) => (
          <CountLink key={partName(count.part)} figure={figure} count={count} keyed />
        ))}
      </p>
    </div>
  );
}

/** Rows outside `n` are excluded. Runs that did not pass are inside it, so the two are never listed together. */
export function countsOf(figure: Figure, sort: "excluded" | "non_pass"): Count[] {
  return figure.display.breakdown.filter(({ part, count }) => typeof part !== "string" && part[sort] && count > 0);
}

export function Counts({ figure, subject, sort, keyed }: Props & { sort: "excluded" | "non_pass"; keyed?: boolean }) {
  return (
    <span className="counts small">
      {countsOf(figure, sort).map((count) => (
        <CountLink key={partName(count.part)} figure={figure} subject={subject} count={count} keyed={keyed} />
      ))}
    </span>
  );
}

/** Where there is no room to list what was left out: the rows of the whole, which say why each was. */
export function TotalCount({ figure, subject }: Props) {
  if (figure.total === figure.n) return null;
  return (
    <CountLink figure={figure} subject={subject} count={{ count: figure.total, label: "in all", part: "total" }} />
  );
}

/** A cost or latency that was never recorded is missing from the mean, which must say so. */
export function MissingCount({ figure }: Props) {
  const count = countsOf(figure, "excluded").find(({ part }) => partName(part) === "missing");
  return count && <CountLink figure={figure} count={count} />;
}
