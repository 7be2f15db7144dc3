import "../plans/plans.css";
import "./maturity.css";

import { useState } from "react";

import { useCanWrite } from "../backend/access";
import { call } from "../backend/call";
import { useStoreQuery } from "../backend/reading";
import { commands, type CheckMaturity } from "../bindings";
import { Disclosure } from "../controls/Disclosure";
import { Icon } from "../controls/Icon";
import { counted } from "../controls/words";
import { MaturityBadge } from "../figure/Badges";
import { Answered } from "../plans/Answered";
import { signed } from "../plans/History";
import { Criterion } from "./Criterion";
import { byDataset, headline } from "./form";
import { RulingDialog } from "./RulingDialog";

export function MaturityView() {
  const answer = useStoreQuery(["maturities"], () => call(commands.maturities()));
  return (
    <Answered answer={answer}>{({ checks }) => (checks.length > 0 ? <Body checks={checks} /> : <Empty />)}</Answered>
  );
}

function Empty() {
  return (
    <div className="empty" data-testid="empty">
      <Icon name="sight" />
      <h1>No check to rule on yet</h1>
      <p className="muted">
        A check shows here once it has judged runs. Import runs with their verdicts, or run a suite from the Runs view.
      </p>
    </div>
  );
}

function Body({ checks }: { checks: CheckMaturity[] }) {
  const canWrite = useCanWrite();
  const [ruledOn, ruleOn] = useState<CheckMaturity | null>(null);
  return (
    <>
      <header className="page-head">
        <h1 data-testid="headline">{headline(checks)}</h1>
        <p className="muted">
          Only gates block. A diagnostic helps to locate a failure, and an experimental check is not yet trusted.
        </p>
      </header>
      {byDataset(checks).map(([dataset, own]) => (
        <section key={dataset} className="card">
          <header className="card-head">
            <h2>{dataset}</h2>
          </header>
          <table className="table maturities">
            <thead>
              <tr>
                <th>Check</th>
                <th>Maturity</th>
                <th>Record, criterion and rulings</th>
                <th>
                  <span className="visually-hidden">Actions</span>
                </th>
              </tr>
            </thead>
            <tbody>
              {own.map((check) => (
                <tr
                  key={check.check}
                  data-testid="check-maturity"
                  data-dataset={dataset}
                  data-check={check.check}
                  data-maturity={check.maturity}
                >
                  <th scope="row">{check.check}</th>
                  <td>
                    <MaturityBadge maturity={check.maturity} />
                  </td>
                  <td>
                    <Standing check={check} />
                  </td>
                  <td className="numeric">
                    {canWrite && (
                      <button
                        className="link"
                        data-testid="rule"
                        aria-label={`Rule on ${check.check} in ${dataset}`}
                        onClick={() => ruleOn(check)}
                      >
                        Rule…
                      </button>
                    )}
                  </td>
                </tr>
              ))}
            </tbody>
          </table>
        </section>
      ))}
      {ruledOn && <RulingDialog check={ruledOn} onClose={() => ruleOn(null)} />}
    </>
  );
}

function Standing({ check: { record, criterion, rulings } }: { check: CheckMaturity }) {
  const last = rulings.at(-1);
  if (!last) return <p className="muted">{record}</p>;
  return (
    <div className="maturity-standing">
      <p className="strong">{last.text}</p>
      <p className="muted">{record}</p>
      <Criterion parts={criterion} />
      <Disclosure label={counted(rulings.length, "ruling")} testId="rulings">
        <ol className="rulings">
          {rulings.map(({ ruling, authorship, text, criterion: then }, index) => (
            <li key={index}>
              <p className="muted small">{signed("Ruled", authorship)}</p>
              <p>
                {text} “{ruling.reason}”
              </p>
              <Criterion parts={then} />
            </li>
          ))}
        </ol>
      </Disclosure>
    </div>
  );
}
