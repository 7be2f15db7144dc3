import type { CriterionPart } from "../bindings";
import { StateBadge } from "../plans/StateBadge";

export function Criterion({ parts }: { parts: CriterionPart[] }) {
  return (
    <ul className="criterion" aria-label="Criterion" data-testid="criterion">
      {parts.map(({ name, state, found }) => (
        <li key={name}>
          <StateBadge state={state} />
          <span>
            {name} <span className="muted">· {found}</span>
          </span>
        </li>
      ))}
    </ul>
  );
}
