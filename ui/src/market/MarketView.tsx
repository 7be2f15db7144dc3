import "./market.css";

import { call } from "../backend/call";
import { isLoading, useStoreQuery } from "../backend/reading";
import { commands } from "../bindings";
import { QueryStatus } from "../controls/QueryStatus";
import { Levels } from "./Levels";
import { Prices } from "./Prices";
import { Regimes } from "./Regimes";

export function MarketView({ onImport }: { onImport: () => void }) {
  const market = useStoreQuery(["market"], () => call(commands.market()));
  const { data } = market;
  return (
    <div className="stack" aria-busy={isLoading(market) || undefined}>
      <header className="page-head">
        <h1>The market</h1>
        <p className="muted">What settles the calls, splits them by regime and puts numbers to their conviction.</p>
      </header>
      <QueryStatus query={market} />
      {data && (
        <>
          <Prices market={data} onImport={onImport} />
          <div className="market-cards">
            <Regimes market={data} />
            <Levels levels={data.levels} />
          </div>
        </>
      )}
    </div>
  );
}
