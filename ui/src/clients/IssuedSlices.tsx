import type { IssuedLine } from "../bindings";
import { useFew } from "../controls/useFew";

const FIRST_SLICES = 3;

export function IssuedSlices({ slices }: { slices: IssuedLine[] }) {
  const [shown, showAll] = useFew(slices, FIRST_SLICES);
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
          {shown.map(({ authorship, checkpoint, fingerprint }) => (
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
      {showAll}
    </section>
  );
}
