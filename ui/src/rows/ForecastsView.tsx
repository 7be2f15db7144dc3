import type { ReactNode } from "react";

import { RowBrowser } from "./RowBrowser";

export function ForecastsView({ empty }: { empty: (need: string) => ReactNode }) {
  return (
    <div className="stack forecasts">
      <header className="page-head">
        <h1>Forecasts</h1>
        <p className="muted">Every forecast under the filter, scored or not. Open a row for its whole history.</p>
      </header>
      <section className="card">
        <RowBrowser drill={null} whenNone={empty("This view lists forecasts: probabilities, directions or scores.")} />
      </section>
    </div>
  );
}
