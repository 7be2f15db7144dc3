import "./figure.css";

import { Fragment, type ReactNode } from "react";

import type { Figure as FigureData } from "../bindings";
import { Icon } from "../controls/Icon";
import { Popover } from "../controls/Popover";
import { Badges, Provenance } from "./Badges";
import { hasRows } from "./basis";
import { Breakdown, MissingCount, RowsLink } from "./Breakdown";
import { Claim, Comparisons, FindingLabel, VetoNote } from "./Claim";
import { Reading, Why } from "./Reading";

type Props = {
  figure: FigureData;
  /** The slice or mark that it belongs to, for the title of its rows. */
  subject?: string;
  /** The cell before it, or the head of its list, has already given this mean's count. */
  countGiven?: boolean;
  classGiven?: boolean;
};

const VARIANTS = {
  primary: Primary,
  small: Small,
  line: Line,
  cell: Cell,
  inline: Inline,
  summary: Summary,
  tooltip: Tooltip,
};

/** The only way that a statistic is shown. Every word and digit of it arrives already written. */
export function Figure({ variant, ...props }: Props & { variant: keyof typeof VARIANTS }) {
  const Variant = VARIANTS[variant];
  return <Variant {...props} />;
}

/** The same figure for a screen reader. */
export function spoken({ display }: FigureData): string {
  return `${display.counts}, ${display.value}`;
}

/** The finding of a table's row, which opens the whole claim. */
export function FindingButton({ figure }: Props) {
  return (
    <Explained figure={figure}>
      <FindingLabel finding={figure.claim.finding} />
    </Explained>
  );
}

function Primary({ figure }: Props) {
  return (
    <section className="card figure" data-variant="primary" data-testid={`figure-${figure.metric}`}>
      <header>
        <h2 title={figure.display.meaning}>{figure.display.label}</h2>
        <Badges figure={figure} />
      </header>
      <Reading figure={figure} linked level />
      <Why figure={figure} />
      <Breakdown figure={figure} />
      <Claim figure={figure} />
    </section>
  );
}

function Small({ figure }: Props) {
  const { claim } = figure;
  return (
    <section className="card figure" data-variant="small" data-testid={`figure-${figure.metric}`}>
      <header>
        <div className="figure-name">
          <Name figure={figure} />
          {claim.finding !== "descriptive" && <FindingLabel finding={claim.finding} />}
        </div>
        <Provenance figure={figure} />
      </header>
      <Reading figure={figure} linked />
      <Why figure={figure} />
      {claim.finding === "descriptive" && <p className="muted">{figure.display.meaning}. Descriptive only.</p>}
      <VetoNote claim={claim} />
      <Comparisons claim={claim} />
    </section>
  );
}

/** One of many, in columns that its list sets. */
function Line({ figure, countGiven, classGiven }: Props) {
  const { finding } = figure.claim;
  return (
    <section className="figure" data-variant="line" data-testid={`figure-${figure.metric}`}>
      <div className="figure-name">
        <Name figure={figure} />
        {finding !== "descriptive" && <FindingLabel finding={finding} />}
        {figure.kind && <MissingCount figure={figure} />}
      </div>
      <Reading figure={figure} linked countGiven={countGiven} />
      {!classGiven && <Provenance figure={figure} />}
      <Why figure={figure} />
    </section>
  );
}

function Cell({ figure, subject, countGiven = false }: Props) {
  const { counts, value, interval } = figure.display;
  const isRate = figure.k !== null;
  const second = isRate ? value : !countGiven && counts;
  const lead = <span data-undefined={figure.value === null}>{isRate ? counts : value}</span>;
  return (
    <div className="figure" data-variant="cell" title={figure.why ?? undefined}>
      {hasRows(figure) ? (
        <RowsLink figure={figure} subject={subject} plain={!isRate}>
          {lead}
        </RowsLink>
      ) : (
        <Explained figure={figure}>
          {lead}
          <Icon name="info" />
        </Explained>
      )}
      <span className="muted small">
        {(isRate ? [second, interval] : [interval, second]).filter(Boolean).map((text, place) => (
          <Fragment key={place}>
            {place > 0 && " · "}
            <span>{text}</span>
          </Fragment>
        ))}
      </span>
      {figure.why && <span className="visually-hidden">{figure.why}</span>}
    </div>
  );
}

function Inline({ figure, subject }: Props) {
  return (
    <span className="figure" data-variant="inline">
      <span className="truncated" title={figure.display.label}>
        {figure.display.label}
      </span>
      <RowsLink figure={figure} subject={subject}>
        {figure.display.counts}
      </RowsLink>
    </span>
  );
}

/** Holds nothing to click, so that it can sit inside a button. */
function Summary({ figure }: Props) {
  return (
    <span className="figure" data-variant="summary" title={figure.why ?? figure.display.label}>
      {/* Cards side by side may hold different means, such as a Brier score and an AUC. */}
      <Reading figure={figure} interval={false} named={figure.k === null} />
      <span className="figure-foot">
        <FindingLabel finding={figure.claim.finding} spelledOut />
        <Provenance figure={figure} />
      </span>
    </span>
  );
}

function Tooltip({ figure }: Props) {
  const { claim } = figure;
  return (
    <div className="figure" data-variant="tooltip">
      <header>
        <span className="muted">{figure.display.label}</span>
        <Provenance figure={figure} />
      </header>
      <Reading figure={figure} level />
      <Why figure={figure} />
      {claim.finding !== "descriptive" && <FindingLabel finding={claim.finding} />}
      <VetoNote claim={claim} />
      <Comparisons claim={claim} />
    </div>
  );
}

function Name({ figure }: Props) {
  return (
    <h2 title={figure.display.meaning}>
      <Explained figure={figure}>
        {figure.display.label}
        <Icon name="info" />
      </Explained>
    </h2>
  );
}

/** Opens all that a compact variant leaves out. */
export function Explained({ figure, children }: Props & { children: ReactNode }) {
  const { label, meaning } = figure.display;
  return (
    <Popover label={label} className="explanation" trigger={<button className="explain">{children}</button>}>
      <div className="figure">
        <header>
          <h2>{label}</h2>
          <Badges figure={figure} />
        </header>
        <p className="muted">{meaning}</p>
        <Reading figure={figure} linked level />
        <Why figure={figure} />
        {figure.interval && <p className="muted small">Interval: {figure.interval.method}</p>}
        <Breakdown figure={figure} />
        <Claim figure={figure} />
      </div>
    </Popover>
  );
}
