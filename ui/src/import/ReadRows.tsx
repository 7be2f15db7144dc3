import type { Figure, Preview, PreviewCell, RoleInfo } from "../bindings";
import { counted, grouped } from "../controls/words";
import { roleLabel } from "./mapping";

/** A longer original is left to the cell's tooltip. */
const LONGEST_ORIGINAL = 10;

/** How the rows would count: every one is scored, or left out for a reason. */
export function Counted({ figures }: { figures: Figure[] }) {
  if (figures.length === 0) return null;
  return (
    <section data-testid="import-counts">
      <h4>
        How they will be counted<span>With each system’s earlier rows</span>
      </h4>
      <dl className="import-counts">
        {figures.map(({ dataset, system, display }, index) => (
          <div key={index}>
            <dt className="truncated" title={`${system}, in ${dataset}`}>
              {system}
            </dt>
            <dd>
              {display.breakdown
                .filter(({ count }) => count > 0)
                .map(({ count, label }) => `${grouped(count)} ${label}`)
                .join(" · ")}
            </dd>
          </div>
        ))}
      </dl>
    </section>
  );
}

/** The first rows as they will be read, in the columns that have a role or a problem. */
export function ReadRows({ preview, roles }: { preview: Preview; roles: RoleInfo[] }) {
  const { columns, rows, total } = preview;
  const isFaulty = (place: number) => rows.some(({ cells }) => cells[place]?.problem);
  // Problems, then answers and outcomes, come first, so that they are in sight however wide the file is.
  const rank = ({ place, roles: own }: { place: number; roles: string[] }) =>
    isFaulty(place) ? -1 : roles.findIndex(({ role }) => own.includes(role));
  const shown = columns
    .map((column, place) => ({ ...column, place }))
    .filter(({ roles, place }) => roles.length > 0 || isFaulty(place))
    .sort((a, b) => rank(a) - rank(b));
  const label = (role: string) => roleLabel({ roles }, role);
  if (rows.length === 0 || shown.length === 0) return null;

  return (
    <section data-testid="import-rows">
      <h4>
        How they will be read
        <span>
          {grouped(rows.length)} of {counted(total, "row")}
        </span>
      </h4>
      <div className="import-rows" tabIndex={0} role="group" aria-label="Rows as they will be read">
        <table>
          <thead>
            <tr>
              <th className="muted">Line</th>
              {shown.map(({ name, roles, place }) => (
                <th key={place}>
                  <span className="import-role">{roles.map(label).join(", ")}</span>
                  <span title={name}>{name}</span>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {/* Bad rows lead, since they are what needs a decision. */}
            {[...rows.filter(({ bad }) => bad), ...rows.filter(({ bad }) => !bad)].map((row, index) => (
              <tr key={index}>
                <td className="muted" data-problem={row.problem !== null}>
                  {row.line}
                  {row.problem !== null && <Expected text={row.problem} />}
                </td>
                {shown.map(({ place }) => {
                  const cell = row.cells[place];
                  return cell ? <Cell key={place} {...cell} /> : <td key={place} />;
                })}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </section>
  );
}

function Cell({ text, read, problem }: PreviewCell) {
  return (
    <td data-problem={problem !== null} data-testid={problem === null ? undefined : "import-bad-cell"}>
      <span title={text}>
        {read ?? (text === "" && problem !== null ? "blank" : text)}
        {read !== null && text !== "" && text.length <= LONGEST_ORIGINAL && (
          <span className="import-was"> from {text}</span>
        )}
      </span>
      {problem !== null && <Expected text={problem} />}
    </td>
  );
}

function Expected({ text }: { text: string }) {
  return <p className="import-expected">Expected {text}</p>;
}
