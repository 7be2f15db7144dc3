import "../plans/plans.css";
import "./failures.css";

import type { ReactNode } from "react";

import type { FailureResult, FailureState } from "../bindings";
import { Icon, type IconName } from "../controls/Icon";
import { capitalised } from "../controls/words";
import { seenIn } from "./form";

const ICONS: Record<FailureState, IconName> = { reopened: "warning", open: "not_established", closed: "better" };

type Props = { result: FailureResult; actions?: ReactNode; children?: ReactNode };

/** What broke and how it stands. The Failures view adds the runs behind that. */
export function FailureCard({ result: { failure, state, text }, actions, children }: Props) {
  return (
    <article className="card plan-card failure" data-testid="failure" data-id={failure.id} data-state={state}>
      <header className="plan-head">
        <span className="badge marked" data-tone={state === "closed" ? "blue" : "amber"}>
          <Icon name={ICONS[state]} />
          {capitalised(state)}
        </span>
        {failure.serious && (
          <span className="badge" data-tone={state === "closed" ? undefined : "amber-quiet"}>
            Serious
          </span>
        )}
        <span className="muted small">
          {failure.id} · {seenIn(failure)}
        </span>
        {actions && <div className="cluster">{actions}</div>}
      </header>
      <div>
        <h2 className="failure-words">“{failure.words}”</h2>
        <p className="muted">{text}</p>
      </div>
      {children}
    </article>
  );
}
