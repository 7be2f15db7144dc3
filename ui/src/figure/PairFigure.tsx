import "./pair.css";

import type { ReactNode } from "react";

import type { Figure } from "../bindings";
import { Icon } from "../controls/Icon";
import { Badges, Provenance } from "./Badges";
import { Breakdown, RowsLink } from "./Breakdown";
import { Claim } from "./Claim";
import { Explained, FindingButton } from "./Figure";
import type { Pair } from "./pairs";

type Props = { pair: Pair; subject?: string };

function pairLabel({ candidate }: Pair): string {
  return candidate.display.shared_label ?? candidate.display.label;
}

/** "baseline → candidate", each over the rest of its reading. */
function Sides({ pair, children }: Props & { children: (figure: Figure) => ReactNode }) {
  return (
    <div className="pair">
      {children(pair.baseline)}
      <span className="pair-arrow" role="img" aria-label="to">
        <Icon name="to" />
      </span>
      {children(pair.candidate)}
    </div>
  );
}

type SideProps = { figure: Figure; subject?: string; large?: boolean };

function Side({ figure, subject, large = false }: SideProps) {
  const { counts, value, interval } = figure.display;
  const isRate = figure.k !== null;
  const bounds = large && interval;
  const second = (isRate ? [value, bounds] : [bounds, counts]).filter(Boolean).join(" · ");
  return (
    <span className="pair-side" title={figure.why ?? figure.system}>
      <span className={large ? "reading-lead" : undefined}>
        <RowsLink figure={figure} subject={subject} plain={large || !isRate}>
          <span data-undefined={figure.value === null}>{isRate ? counts : value}</span>
        </RowsLink>
      </span>
      <span className="muted small">{large ? <Explained figure={figure}>{second}</Explained> : second}</span>
    </span>
  );
}

export function PairCell({ pair, subject }: Props) {
  return <Sides pair={pair}>{(figure) => <Side figure={figure} subject={subject} />}</Sides>;
}

/** The first pair, with the candidate's claim, and the others under it. */
export function PairFigures({ pairs: [lead, ...rest] }: { pairs: Pair[] }) {
  if (!lead) return null;
  // Such as the cost, where neither side recorded any.
  const measured = rest.filter(({ baseline, candidate }) => baseline.n > 0 || candidate.n > 0);
  return (
    <>
      <section className="card figure" data-variant="primary" data-testid={`figure-${lead.candidate.metric}`}>
        <header>
          <h2 title={lead.candidate.display.meaning}>{pairLabel(lead)}</h2>
          <Badges figure={lead.candidate} />
        </header>
        <Sides pair={lead}>
          {(figure) => (
            <div>
              <p className="truncated muted small">{figure.system}</p>
              <Side figure={figure} large />
              <Breakdown figure={figure} />
            </div>
          )}
        </Sides>
        <Claim figure={lead.candidate} />
      </section>
      <div className="card pair-lines">
        {measured.map((pair) => (
          <PairLine key={pair.candidate.metric} pair={pair} />
        ))}
      </div>
    </>
  );
}

function PairLine({ pair }: Props) {
  const { baseline, candidate } = pair;
  return (
    <section className="figure" data-testid={`figure-${candidate.metric}`}>
      <header>
        <div className="figure-name">
          <h2 title={candidate.display.meaning}>{pairLabel(pair)}</h2>
          {candidate.claim.finding === "descriptive" ? (
            <span className="muted small">Descriptive only</span>
          ) : (
            <FindingButton figure={candidate} />
          )}
        </div>
        <span className="badges">
          {baseline.evidence_class !== candidate.evidence_class && <Provenance figure={baseline} />}
          <Provenance figure={candidate} />
        </span>
      </header>
      <Sides pair={pair}>{(figure) => <Side figure={figure} large />}</Sides>
    </section>
  );
}
