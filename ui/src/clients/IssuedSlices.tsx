import { useState } from "react";

import type { IssuedLine } from "../bindings";
import { grouped } from "../controls/words";

const FIRST_SLICES = 3;

export function IssuedSlices({ slices }: { slices: IssuedLine[] }) {
  const [all, setAll] = useState(false);
  return (
    <section className="card">
      <header className="card-head">
        <h2>Slices issued, newest first</h2>
      </header>
      <table className="table issued">
        <thead>
          <tr>
            <th>When</th>
            <th>Checkpoint</th>
            <th>Fingerprint</th>
          </tr>
        </thead>
        <tbody>
          {(all ? slices : slices.slice(0, FIRST_SLICES)).map(({ authorship, checkpoint, fingerprint }) => (
            <tr key={authorship.batch} data-testid="issued-slice">
              <td>
                {authorship.at} <span className="muted small">{authorship.author}</span>
              </td>
              <td>
                <code>{checkpoint}</code>
              </td>
              <td>
                <code>{fingerprint}</code>
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      {slices.length > FIRST_SLICES && (
        <button className="link table-more" aria-expanded={all} onClick={() => setAll(!all)}>
          {all ? "Show fewer" : `Show all ${grouped(slices.length)}`}
        </button>
      )}
    </section>
  );
}
