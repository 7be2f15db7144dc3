import { useCanWrite } from "../backend/access";
import type { ConvictionLevel } from "../bindings";
import { LevelForm } from "./LevelForm";

// A level is a setting that a person typed, not a statistic, so it is written here and not rounded away.
const percent = new Intl.NumberFormat("en-US", { style: "percent", maximumFractionDigits: 6 });

export function Levels({ levels }: { levels: ConvictionLevel[] }) {
  const canWrite = useCanWrite();
  return (
    <section className="card stack" data-testid="levels">
      <h2>Conviction levels</h2>
      <p className="muted">One recorded table, so that a level such as “high” means the same on every run.</p>
      {levels.length === 0 ? (
        <p className="muted">No levels yet.</p>
      ) : (
        <table className="table market-table" aria-label="Conviction levels">
          <thead>
            <tr>
              <th>Level</th>
              <th className="numeric">Confidence</th>
            </tr>
          </thead>
          <tbody>
            {levels.map(({ name, confidence }) => (
              <tr key={name} data-testid="level">
                <th scope="row">{name}</th>
                <td className="numeric">{percent.format(confidence)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
      {canWrite && <LevelForm levels={levels} />}
    </section>
  );
}
