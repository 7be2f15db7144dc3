import type { CSSProperties } from "react";

import type { Grid } from "../bindings";
import { capitalised } from "../controls/words";
import { Provenance } from "../figure/Badges";
import { TotalCount } from "../figure/Breakdown";
import { Figure, FindingButton } from "../figure/Figure";
import { heats } from "./heat";

export function GridTable({
  grid: { request, headline, rows, columns, cells },
  shaded,
}: {
  grid: Grid;
  shaded: boolean;
}) {
  const figures = cells.map(({ figure }) => figure);
  const heat = heats(figures);
  const places = new Map(cells.map(({ row, column }, place) => [`${row} ${column}`, place]));
  const [first] = figures;
  const sharesClass = figures.every((figure) => figure.evidence_class === first?.evidence_class);

  const cell = (row: number, column: number) => {
    const place = places.get(`${row} ${column}`) ?? -1;
    const figure = figures[place];
    if (!figure)
      return (
        <td key={column} className="muted" title="No rows">
          –
        </td>
      );
    const subject = [rows[row], columns[column]].filter(Boolean).join(" · ");
    const shade: CSSProperties & { "--heat"?: number } = shaded ? { "--heat": heat[place] ?? 0 } : {};
    return (
      <td key={column} data-testid="grid-cell" style={shade}>
        <Figure variant="cell" figure={figure} subject={subject} />
        {figure.claim.finding !== "descriptive" && <FindingButton figure={figure} />}
        <div className="small">
          <TotalCount figure={figure} subject={subject} />
        </div>
        {!sharesClass && <Provenance figure={figure} />}
      </td>
    );
  };

  return (
    <div className="table-scroll">
      <table className="table grid-table" aria-label={headline} data-testid="grid" data-single={columns.length === 1}>
        <thead>
          <tr>
            <th scope="col">
              {capitalised(request.rows ?? "")} {sharesClass && first && <Provenance figure={first} />}
            </th>
            {columns.map((label) => (
              <th key={label} scope="col">
                {request.columns === null ? first?.display.label : label}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((label, row) => (
            <tr key={label}>
              <th scope="row">{label}</th>
              {columns.map((_, column) => cell(row, column))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
