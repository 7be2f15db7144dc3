import { useCanWrite } from "../backend/access";
import type { Market } from "../bindings";
import { useFew } from "../controls/useFew";
import { grouped } from "../controls/words";

const FIRST_SERIES = 8;

export function Prices({ market: { series, settlement }, onImport }: { market: Market; onImport: () => void }) {
  const canWrite = useCanWrite();
  const [shown, showAll] = useFew(series, FIRST_SERIES);
  const audiencesDiffer = new Set(series.map(({ audience }) => audience)).size > 1;
  return (
    <section className="card" data-testid="prices">
      <header className="card-head">
        <h2>Prices</h2>
        {canWrite && (
          <button className="button card-action" data-testid="import-prices" onClick={onImport}>
            Import prices…
          </button>
        )}
      </header>
      <div className="market-prose" data-testid="settlement">
        {settlement.map((sentence, index) => (
          <p key={index}>{sentence}</p>
        ))}
      </div>
      {series.length === 0 ? (
        <p className="muted">
          {canWrite ? "No prices yet. Import a file with a date and a close on each row." : "No prices."}
        </p>
      ) : (
        <table className="table market-table" aria-label="Price series">
          <thead>
            <tr>
              <th>Series</th>
              {audiencesDiffer && <th>Audience</th>}
              <th>First</th>
              <th>Last</th>
              <th>Closes</th>
              <th className="numeric">Prices</th>
              <th className="numeric">Calls</th>
            </tr>
          </thead>
          <tbody>
            {shown.map((one) => (
              <tr key={JSON.stringify([one.audience, one.subject])} data-testid="series">
                <th scope="row">{one.subject}</th>
                {audiencesDiffer && <td>{one.audience}</td>}
                <td>{one.first}</td>
                <td>{one.last}</td>
                <td>{one.adjusted ? "Adjusted" : "As given"}</td>
                <td className="numeric">{grouped(one.prices)}</td>
                <td className="numeric">{grouped(one.calls)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
      {showAll}
      <p className="card-note">Calls are settled automatically whenever prices or calls arrive.</p>
    </section>
  );
}
