import type { Grader } from "../bindings";
import { Icon } from "../controls/Icon";
import { keyOf } from "./listing";
import { TrustBadge } from "./TrustBadge";

type Props = { groups: [string, Grader[]][]; chosen: Grader; onChoose: (grader: Grader) => void };

export function GraderList({ groups, chosen, onChoose }: Props) {
  return (
    <nav className="card grader-list" aria-label="Grader versions">
      {groups.map(([label, graders]) => (
        <div key={label} role="group" aria-label={label}>
          <p className="option-group truncated" title={label}>
            {label}
          </p>
          {graders.map((grader) => (
            <button
              key={keyOf(grader)}
              className="grader-line"
              data-testid="grader"
              data-latest={grader.latest}
              aria-current={grader === chosen || undefined}
              onClick={() => onChoose(grader)}
            >
              <span className="truncated">{grader.check}</span>
              {grader.trust === "code" ? <CodeStanding grader={grader} /> : <ModelStanding grader={grader} />}
            </button>
          ))}
        </div>
      ))}
    </nav>
  );
}

function ModelStanding({ grader: { trust, grader, version, latest } }: { grader: Grader }) {
  return (
    <>
      <TrustBadge trust={trust} quiet={!latest} />
      <span className="grader-giver truncated muted small">
        {[grader ?? "unnamed", version].filter(Boolean).join(" ")}
        {!latest && " · earlier"}
      </span>
    </>
  );
}

function CodeStanding({ grader: { controls, latest } }: { grader: Grader }) {
  const right = controls.filter((control) => control.right).length;
  return (
    <span className="grader-tally muted small" title="Controls that it got right">
      {!latest && "earlier · "}
      {right < controls.length && <Icon name="warning" />}
      {controls.length > 0 && `${right} of ${controls.length}`}
    </span>
  );
}
