import { useState } from "react";

import { useCanWrite } from "../backend/access";
import { call } from "../backend/call";
import { useStoreQuery } from "../backend/reading";
import { commands, type Market } from "../bindings";
import { counted } from "../controls/words";
import { RetractDialog } from "../record/RetractDialog";
import { RegimeForm } from "./RegimeForm";

export function Regimes({ market: { rules, periods, series } }: { market: Market }) {
  const canWrite = useCanWrite();
  const [removing, setRemoving] = useState<string | null>(null);
  const batches = useStoreQuery(["batches"], () => call(commands.batches()), removing !== null);
  const batch = batches.data?.find(({ id }) => id === removing);
  return (
    <section className="card stack" data-testid="regimes">
      <h2>Regimes</h2>
      <p className="muted">A rule labels each call using only what was known when it was made.</p>
      {rules.length > 0 && (
        <ul className="market-prose">
          {rules.map(({ name, text, batch }, index) => (
            <li key={index} data-testid="rule">
              <p className="cluster">
                <span className="strong">{name}</span>
                {canWrite && (
                  <button className="link" data-testid="rule-retract" onClick={() => setRemoving(batch)}>
                    Remove…
                  </button>
                )}
              </p>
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
      {batch && <RetractDialog batch={batch} onClose={() => setRemoving(null)} />}
    </section>
  );
}
