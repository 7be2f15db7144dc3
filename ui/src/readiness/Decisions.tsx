import "./decisions.css";

import type { DecisionLine } from "../bindings";
import { useFew } from "../controls/useFew";
import { DECIDED } from "./wording";

const FIRST_DECISIONS = 10;

export function AgainstGate({ decision }: { decision: DecisionLine }) {
  if (!decision.against_gate) return null;
  return (
    <span className="badge" data-tone="amber" data-testid="against-gate">
      Against the gate
    </span>
  );
}

export function Decisions({ decisions, onOpen }: { decisions: DecisionLine[]; onOpen: (id: string) => void }) {
  const [shown, showAll] = useFew(decisions, FIRST_DECISIONS);
  return (
    <section className="card" data-testid="decisions">
      <h2 className="card-head">Decisions, newest first</h2>
      <table className="table decisions">
        <thead>
          <tr>
            <th>Decision</th>
            <th>Reason</th>
            <th>By</th>
            <th>When</th>
          </tr>
        </thead>
        <tbody>
          {shown.map((decision) => {
            const { id, system, choice, against_gate, authorship } = decision;
            return (
              <tr
                key={id}
                data-testid="decision"
                data-system={system}
                data-choice={choice}
                data-against-gate={against_gate}
              >
                <th scope="row">
                  <button className="link" data-testid="decision-open" onClick={() => onOpen(id)}>
                    {DECIDED[choice]} {system}
                  </button>{" "}
                  <AgainstGate decision={decision} />
                </th>
                <td>
                  <p className="decision-reason">{authorship.reason}</p>
                </td>
                <td className="muted">{authorship.author}</td>
                <td className="muted">{authorship.at}</td>
              </tr>
            );
          })}
        </tbody>
      </table>
      {showAll}
    </section>
  );
}
