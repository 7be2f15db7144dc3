import { useState } from "react";

import { useReading } from "../backend/reading";
import type { Disagreement } from "../bindings";
import { useFew } from "../controls/useFew";
import { clientOnly } from "../filter/filter";
import type { OpenedRow } from "../rows/HistoryDrawer";
import { excerpt } from "../trace/excerpt";
import { RunDrawer } from "../trace/RunDrawer";

const FIRST_SHOWN = 20;

export function Disagreements({ disagreements }: { disagreements: Disagreement[] }) {
  const { store, filter } = useReading();
  const [opened, open] = useState<OpenedRow | null>(null);
  const [shown, showAll] = useFew(disagreements, FIRST_SHOWN);
  const said = (text: string | null) => (text ? excerpt(text) : <span className="muted">no reason given</span>);
  return (
    <section className="card">
      <header className="card-head">
        <h2>Disagreements, false passes first</h2>
      </header>
      <table className="table disagreements">
        <thead>
          <tr>
            <th>Kind</th>
            <th>Run</th>
            <th>The grader said</th>
            <th>The person said</th>
          </tr>
        </thead>
        <tbody>
          {shown.map((one) => (
            <tr key={one.row}>
              <td>
                <span className="badge" data-tone={one.false_pass ? "amber" : undefined}>
                  {one.false_pass ? "False pass" : "False failure"}
                </span>
              </td>
              <td>
                <button
                  className="link"
                  data-testid="disagreement"
                  data-false-pass={one.false_pass}
                  onClick={() => open({ store, filter: clientOnly(filter), table: "trials", id: one.row })}
                >
                  {one.case}
                </button>
                <p className="muted small">
                  {[one.system, one.trial && `trial ${one.trial}`].filter(Boolean).join(" · ")}
                </p>
              </td>
              <td>{said(one.grader_said)}</td>
              <td>{said(one.person_said)}</td>
            </tr>
          ))}
        </tbody>
      </table>
      {showAll}
      {opened && <RunDrawer row={opened} onClose={() => open(null)} />}
    </section>
  );
}
