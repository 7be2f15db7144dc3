import "./coverage.css";

import type { BehaviourCoverage, ContractCoverage, Requirement } from "../bindings";
import { Icon } from "../controls/Icon";
import { useFew } from "../controls/useFew";
import { Provenance } from "../figure/Badges";
import { Figure } from "../figure/Figure";

const FIRST_BEHAVIOURS = 12;

export function CoverageCard({ coverage: { title, summary, behaviours } }: { coverage: ContractCoverage }) {
  const [shown, showAll] = useFew(behaviours, FIRST_BEHAVIOURS);
  return (
    <section className="card coverage" data-testid="coverage">
      <header className="card-head">
        <h2>Coverage of the contract</h2>
        <span className="muted">{title}</span>
      </header>
      <p>{summary}</p>
      <table className="table" aria-label="Behaviours, those with gaps first">
        <thead>
          <tr>
            <th scope="col">Behaviour</th>
            <th scope="col">Must also be tested on</th>
            <th scope="col" className="numeric">
              Cases passed
            </th>
            <th scope="col" className="numeric">
              Evidence
            </th>
          </tr>
        </thead>
        <tbody>
          {shown.map((behaviour) => (
            <Behaviour key={behaviour.id} behaviour={behaviour} />
          ))}
        </tbody>
      </table>
      {showAll}
    </section>
  );
}

function Behaviour({ behaviour }: { behaviour: BehaviourCoverage }) {
  const { id, promise, signed_off: signedOff, tested, figure, near_miss: nearMiss } = behaviour;
  return (
    <tr data-testid="behaviour" data-tested={tested}>
      <th scope="row">
        <p>
          <span className="strong">{id}</span> {promise}
        </p>
        <p className={signedOff ? "muted small" : "gap small"}>
          {signedOff ? `Signed off by ${signedOff}` : "Not signed off"}
        </p>
      </th>
      <td>
        <dl className="needs small">
          <Needs name="Near miss" needs={nearMiss ? [nearMiss] : []} />
          <Needs name="Edge cases" needs={behaviour.edge_cases} />
          <Needs name="Phases" needs={behaviour.phases} />
        </dl>
      </td>
      <td className="numeric">
        {!tested && (
          <span className="badge" data-tone="amber">
            Untested
          </span>
        )}
        {figure && <Figure variant="cell" figure={figure} subject={id} />}
      </td>
      <td className="numeric">{figure && <Provenance figure={figure} />}</td>
    </tr>
  );
}

function Needs({ name, needs }: { name: string; needs: Requirement[] }) {
  if (needs.length === 0) return null;
  return (
    <div>
      <dt>{name}</dt>
      <dd>
        {needs.map((need) => (
          <span
            key={need.name}
            className={need.tested ? undefined : "gap"}
            data-testid="requirement"
            data-tested={need.tested}
          >
            <Icon name={need.tested ? "check" : "not_established"} />
            <span>
              {need.name}
              <span className={need.tested ? "visually-hidden" : undefined}>
                {need.tested ? " (tested)" : " (untested)"}
              </span>
            </span>
          </span>
        ))}
      </dd>
    </div>
  );
}
