import { Fragment, useState } from "react";

import type { FigureTable as Table, Slice } from "../bindings";
import { capitalised, grouped } from "../controls/words";
import { Provenance } from "../figure/Badges";
import { Counts, countsOf } from "../figure/Breakdown";
import { Figure, FindingButton } from "../figure/Figure";

const FIRST_ROWS = 12;

/** The columns that only some tables have anything to put in. */
type Extras = { finding: boolean; excluded: boolean; standIns: boolean };

export function FigureTable({ table }: { table: Table }) {
  const [all, setAll] = useState(false);
  const { rows } = table;
  const firsts = rows.flatMap(({ figures }) => figures.slice(0, 1));
  const extras: Extras = {
    finding: firsts.some(({ claim }) => claim.finding !== "descriptive"),
    excluded: firsts.some((figure) => countsOf(figure, "excluded").length > 0),
    standIns: rows.some((row) => row.stand_ins.length > 0),
  };

  return (
    <>
      <div className="table-scroll">
        <table className="table figure-table" aria-label={table.title}>
          <thead>
            <tr>
              <th scope="col">{capitalised(table.heading)}</th>
              {rows[0]?.figures.map(({ metric, display }, index) => (
                <Fragment key={`${metric} ${index}`}>
                  <th scope="col" className="numeric" title={display.meaning}>
                    {display.label}
                  </th>
                  {index === 0 && extras.finding && <th scope="col">Finding</th>}
                </Fragment>
              ))}
              {extras.excluded && <th scope="col">Left out</th>}
              {extras.standIns && <th scope="col">Stood in</th>}
              <th scope="col" className="numeric">
                Evidence
              </th>
            </tr>
          </thead>
          <tbody>
            {(all ? rows : rows.slice(0, FIRST_ROWS)).map((row, index) => (
              <Row key={index} row={row} extras={extras} />
            ))}
          </tbody>
        </table>
      </div>
      {rows.length > FIRST_ROWS && (
        <button className="link table-more" aria-expanded={all} onClick={() => setAll(!all)}>
          {all ? `Show the first ${FIRST_ROWS}` : `Show all ${grouped(rows.length)}`}
        </button>
      )}
      {table.note && <p className="card-note">{table.note}</p>}
    </>
  );
}

function Row({ row: { label, figures, stand_ins: standIns }, extras }: { row: Slice; extras: Extras }) {
  const [first] = figures;
  return (
    <tr>
      <th scope="row">{label}</th>
      {figures.map((figure, index) => (
        <Fragment key={`${figure.metric} ${index}`}>
          <td className="numeric">
            <Figure variant="cell" figure={figure} subject={label} countGiven={figures[index - 1]?.n === figure.n} />
          </td>
          {index === 0 && extras.finding && (
            <td>{figure.claim.finding !== "descriptive" && <FindingButton figure={figure} />}</td>
          )}
        </Fragment>
      ))}
      {extras.excluded && (
        <td className="excluded">{first && <Counts sort="excluded" figure={first} subject={label} />}</td>
      )}
      {extras.standIns && (
        <td>
          {standIns.map((figure) => (
            <Figure key={figure.display.label} variant="inline" figure={figure} subject={`In place of ${label}`} />
          ))}
        </td>
      )}
      <td className="numeric">{first && <Provenance figure={first} />}</td>
    </tr>
  );
}
