import type { ReactNode } from "react";

import type { RequirementSnapshot, Readiness, Since } from "../bindings";
import { Icon } from "../controls/Icon";
import { useFew } from "../controls/useFew";
import { StateBadge } from "../plans/StateBadge";
import { AgainstGate } from "./Decisions";
import { DECIDED } from "./wording";

type Props = { readiness: Readiness; onDecision: (id: string) => void; children: ReactNode };

/** What would change the answer, what it set aside, and what has changed since a person last decided. */
export function Outlook({ readiness: { would_change, notes, since }, onDecision, children }: Props) {
  return (
    <div className="stack outlook">
      {would_change.length > 0 && <Points title="What would change it" testId="would-change" points={would_change} />}
      {children}
      {notes.length > 0 && <Points title="Notes" testId="gate-notes" points={notes} quiet />}
      {since && <SinceCard since={since} onDecision={onDecision} />}
    </div>
  );
}

type PointsProps = { title: string; testId: string; points: string[]; quiet?: boolean };

function Points({ title, testId, points, quiet = false }: PointsProps) {
  return (
    <section className="card" data-testid={testId}>
      <h2 className="card-head">{title}</h2>
      <ul className={quiet ? "points muted small" : "points"}>
        {points.map((point, index) => (
          <li key={index}>{point}</li>
        ))}
      </ul>
    </section>
  );
}

const FIRST_CHANGES = 5;

function SinceCard({ since: { decision, text, changes }, onDecision }: { since: Since } & Pick<Props, "onDecision">) {
  const [shown, showAll] = useFew(changes, FIRST_CHANGES);
  return (
    <section className="card since" data-testid="since">
      <h2 className="card-head">Since the last decision</h2>
      <p>
        <button className="link" onClick={() => onDecision(decision.id)}>
          {DECIDED[decision.choice]} {decision.system}
        </button>{" "}
        <AgainstGate decision={decision} />
      </p>
      <p className="muted small">{decision.authorship.at}</p>
      <p className="since-text muted">{text}</p>
      {changes.length > 0 && (
        <ul className="small">
          {shown.map(({ name, then, now }, index) => (
            <li key={index}>
              <p>{name}</p>
              {then && then.state === now?.state ? (
                <p className="muted">
                  Still {then.state}. It was: {then.reason}
                </p>
              ) : (
                <p className="cluster">
                  <State snapshot={then} /> <Icon name="to" /> <span className="visually-hidden">is now</span>
                  <State snapshot={now} />
                </p>
              )}
            </li>
          ))}
        </ul>
      )}
      {showAll}
    </section>
  );
}

export function State({ snapshot }: { snapshot: RequirementSnapshot | null }) {
  return snapshot ? <StateBadge state={snapshot.state} /> : <span className="muted">Not asked</span>;
}
