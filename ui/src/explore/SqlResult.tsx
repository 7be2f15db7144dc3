import type { SqlPage } from "../bindings";
import { useFew } from "../controls/useFew";
import { counted, grouped } from "../controls/words";

const FIRST_ROWS = 100;

export function SqlResult({ page: { columns, rows, total, note } }: { page: SqlPage }) {
  const [shown, showAll] = useFew(rows, FIRST_ROWS);
  const align = (place: number) => (columns[place]?.kind === "number" ? "numeric" : undefined);
  return (
    <section className="card" data-testid="sql-result">
      <header className="card-head">
        <h2 role="status">{counted(total, "row")}</h2>
        <p className="muted small">
          {note} {total > rows.length && `The first ${grouped(rows.length)} are here, and Export writes them all.`}
        </p>
      </header>
      <div className="table-scroll" tabIndex={0} role="group" aria-label="The result">
        <table className="table sql-result">
          <thead>
            <tr>
              {columns.map(({ name }, place) => (
                <th key={name} scope="col" className={align(place)}>
                  {name}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {shown.map((cells, row) => (
              <tr key={row}>
                {cells.map((cell, place) => (
                  <td key={place} className={align(place)} title={cell ?? undefined}>
                    {cell}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {showAll}
    </section>
  );
}
