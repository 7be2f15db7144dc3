import { useCanWrite } from "../backend/access";
import type { Market } from "../bindings";
import { counted } from "../controls/words";
import { RegimeForm } from "./RegimeForm";

export function Regimes({ market: { rules, periods, series } }: { market: Market }) {
  const canWrite = useCanWrite();
  return (
    <section className="card stack" data-testid="regimes">
      <h2>Regimes</h2>
      <p className="muted">A rule labels each call using only what was known when it was made.</p>
      {rules.length > 0 && (
        <ul className="market-prose">
          {rules.map(({ name, text }, index) => (
            <li key={index} data-testid="rule">
              <p className="strong">{name}</p>
              <p>{text}</p>
            </li>
          ))}
        </ul>
      )}
      <p className="muted">
        {periods > 0
          ? `${counted(periods, "dated period")} imported.`
          : `No dated periods.${canWrite ? " A table of them can be imported." : ""}`}
      </p>
      {canWrite && <RegimeForm subjects={[...new Set(series.map(({ subject }) => subject))]} />}
    </section>
  );
}
