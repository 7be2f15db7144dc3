import "./decisions.css";

import { useState } from "react";

import type { DecisionLine } from "../bindings";
import { grouped } from "../controls/words";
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
  const [all, setAll] = useState(false);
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
          {(all ? decisions : decisions.slice(0, FIRST_DECISIONS)).map((decision) => {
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
      {!all && decisions.length > FIRST_DECISIONS && (
        <button className="link table-more" onClick={() => setAll(true)}>
          Show all {grouped(decisions.length)}
        </button>
      )}
    </section>
  );
}
