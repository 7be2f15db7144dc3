import type { ReactNode } from "react";

import { useCanWrite } from "../backend/access";
import type { Figure as FigureData, Readiness, RequirementResult, RuleKind } from "../bindings";
import { Icon } from "../controls/Icon";
import { useFew } from "../controls/useFew";
import { capitalised } from "../controls/words";
import { Provenance, StandingBadge, TimingBadge } from "../figure/Badges";
import { Explained, Figure } from "../figure/Figure";
import { isTimed } from "../figure/timed";
import { StateBadge } from "../plans/StateBadge";
import { RowsUnder } from "../rows/RowsUnder";
import { offersOf, type Task } from "./task";

/** These ask about the rows under the leading metric, so its value is not theirs. */
function isAboutTheRows(kind: RuleKind, { metric }: FigureData): boolean {
  return kind === "complete" ? metric !== "completeness" : ["evidence", "timing", "size"].includes(kind);
}

export function Requirements({ readiness, onTask }: { readiness: Readiness; onTask: (task: Task) => void }) {
  const { requirements, policy, is_default, baseline } = readiness;
  const datasets = new Set(requirements.flatMap(({ dataset }) => dataset ?? []));
  const canWrite = useCanWrite();
  const offers = canWrite ? offersOf(requirements, readiness.questions !== null) : [];
  const scope = [
    is_default ? "The default policy, as none is registered for it" : `Policy ${policy.id}`,
    datasets.size === 1 && !datasets.has("default") && [...datasets][0],
    baseline !== null && `against ${baseline}`,
  ];
  return (
    <section className="card requirements">
      <header className="card-head">
        <h2>Requirements</h2>
        <p className="muted small" data-testid="policy-in-force" data-default={is_default}>
          {scope.filter(Boolean).join(" · ")}
        </p>
      </header>
      <ul>
        {requirements.map((requirement, index) => {
          const offer = offers[index];
          return (
            <RowsUnder key={index} filter={requirement.filter}>
              <Requirement requirement={requirement} namesDataset={datasets.size > 1}>
                {offer && (
                  <button
                    className="button way-out"
                    data-testid={`way-out-${requirement.way_out}`}
                    onClick={() => onTask(offer.task)}
                  >
                    {offer.label}
                  </button>
                )}
              </Requirement>
            </RowsUnder>
          );
        })}
      </ul>
    </section>
  );
}

type RequirementProps = { requirement: RequirementResult; namesDataset: boolean; children: ReactNode };

function Requirement({ requirement, namesDataset, children }: RequirementProps) {
  const { name, kind, dataset, state, maturity, reason, figure, diagnostics } = requirement;
  return (
    <li className="requirement" data-testid="requirement" data-state={state} data-kind={kind} data-maturity={maturity}>
      <div>
        <StateBadge state={state} />
      </div>
      <div className="requirement-words">
        <h3>
          {name} {namesDataset && dataset !== null && <span className="muted">in {dataset} </span>}
          {maturity !== "gate" && <span className="badge">{capitalised(maturity)}: does not block</span>}
        </h3>
        <p className="muted">{reason}</p>
      </div>
      {figure && isAboutTheRows(kind, figure) && (
        <div className="figure-row">
          <Provenance figure={figure} />
          {isTimed(figure) && <TimingBadge timing={figure.timing} />}
        </div>
      )}
      {figure && !isAboutTheRows(kind, figure) && (
        <div className="figure-row">
          <Explained figure={figure}>
            {figure.display.label}
            <Icon name="info" />
          </Explained>
          <Provenance figure={figure} />
          <StandingBadge standing={figure.standing} />
          <Figure variant="cell" figure={figure} />
        </div>
      )}
      {diagnostics.length > 0 && <Diagnostics figures={diagnostics} />}
      {children}
    </li>
  );
}

const FIRST_DIAGNOSTICS = 4;

function Diagnostics({ figures }: { figures: FigureData[] }) {
  const [shown, showAll] = useFew(figures, FIRST_DIAGNOSTICS);
  return (
    <div className="diagnostics" data-testid="diagnostics">
      <p className="cluster muted">
        Where it falls short
        {showAll}
      </p>
      <ul>
        {shown.map((figure, index) => {
          const { label } = figure.display;
          const slice = Object.entries(figure.group).filter(([, value]) => !label.includes(value));
          return (
            <li key={index} className="figure-row">
              <Explained figure={figure}>
                {label} <span className="muted">{slice.map((entry) => entry.join(" ")).join(" · ")}</span>
                <Icon name="info" />
              </Explained>
              <Figure variant="cell" figure={figure} />
            </li>
          );
        })}
      </ul>
    </div>
  );
}
