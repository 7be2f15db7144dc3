import type { FigureTable } from "../bindings";
import { counted, grouped } from "../controls/words";
import { Provenance } from "../figure/Badges";
import { drillInto, useOpenRows } from "../rows/drill";

/** Silence is neither a right abstention nor a confident answer, so it stays grey. */
const TONES: Partial<Record<string, string>> = { abstained: "hits", answered: "not-passed-fail" };

/** Each row is all of one response, so its rate is 0 or 1 and only its count is shown. */
export function Abstentions({ table }: { table: FigureTable }) {
  const openRows = useOpenRows();
  const rows = table.rows.flatMap(({ label, figures: [figure] }) => (figure ? [{ label, figure }] : []));
  const total = rows.reduce((sum, { figure }) => sum + figure.n, 0);
  return (
    <table className="table responses" aria-label={table.title}>
      <tbody>
        {rows.map(({ label, figure }) => (
          <tr key={label}>
            <th scope="row">{label}</th>
            <td className="numeric">
              <button
                className="link"
                data-testid="counted"
                onClick={() => openRows({ ...drillInto(figure, "counted", ""), title: `${table.title} · ${label}` })}
              >
                {grouped(figure.n)} of {counted(total, "run")}
              </button>
            </td>
            <td className="response-bar" aria-hidden="true">
              <div
                data-part={TONES[figure.group.response ?? ""] ?? "other"}
                style={{ width: `${(100 * figure.n) / total}%` }}
              />
            </td>
            <td className="numeric">
              <Provenance figure={figure} />
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
