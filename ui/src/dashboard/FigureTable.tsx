import { Fragment, useState } from "react";

import type { Figure as FigureData, FigureTable as Table, Slice } from "../bindings";
import { Icon } from "../controls/Icon";
import { useFew } from "../controls/useFew";
import { capitalised, counted } from "../controls/words";
import { KindBadge, KINDS, MaturityBadge, Provenance } from "../figure/Badges";
import { hasRows } from "../figure/basis";
import { Counts, countsOf } from "../figure/Breakdown";
import { Figure, FindingButton } from "../figure/Figure";
import { PairCell } from "../figure/PairFigure";
import { pValueText } from "../figure/pairs";
import { allPlaces, commonLabel, firstOfEachKind, startsKind, usualPlaces } from "./columns";

const FIRST_ROWS = 12;
const FIRST_CHECKS = 6;

/** The figures on show, and the columns that only some tables have anything to put in. */
type Columns = {
  places: number[];
  paired: boolean;
  difference: boolean;
  finding: boolean;
  nonPasses: boolean;
  excluded: boolean;
  standIns: boolean;
};

/** With `paired`, each row's figures are the candidate's and the baseline's by turns. */
export function FigureTable({ table, paired }: { table: Table; paired: boolean }) {
  const [allColumns, setAllColumns] = useState(false);
  const { rows } = table;
  const firsts = rows.flatMap(({ figures }) => figures.slice(0, 1));
  const every = allPlaces(rows, paired);
  const usual = usualPlaces(rows, paired);
  const places = allColumns ? every : usual;
  const columns: Columns = {
    places,
    paired,
    difference: paired && every.length === 1,
    finding: firsts.some(({ claim }) => claim.finding !== "descriptive"),
    nonPasses: !paired && firsts.some((figure) => countsOf(figure, "non_pass").length > 0),
    excluded: firsts.some((figure) => countsOf(figure, "excluded").length > 0),
    standIns: rows.some((row) => row.stand_ins.length > 0),
  };
  const ofChecks = firsts.some(({ maturity }) => maturity !== null);
  const [listed, showAll] = useFew(rows, ofChecks ? firstOfEachKind(rows, FIRST_CHECKS) : FIRST_ROWS);

  return (
    <>
      <div className="table-scroll">
        <table className="table figure-table" aria-label={table.title}>
          <thead>
            <Headings table={table} columns={columns} />
          </thead>
          <tbody>
            {listed.map((row, index) => (
              <Fragment key={index}>
                {ofChecks && startsKind(listed, index) && <KindHeading figure={row.figures[0]} />}
                <Row row={row} columns={columns} />
              </Fragment>
            ))}
          </tbody>
        </table>
      </div>
      <div className="table-links">
        {showAll}
        {usual.length < every.length && (
          <button
            className="link table-more"
            data-testid="all-columns"
            aria-expanded={allColumns}
            onClick={() => setAllColumns(!allColumns)}
          >
            {allColumns ? "Show fewer columns" : `Show ${counted(every.length - usual.length, "more column")}`}
          </button>
        )}
      </div>
      {table.note && <p className="card-note">{table.note}</p>}
    </>
  );
}

function Headings({ table: { heading, rows }, columns }: { table: Table; columns: Columns }) {
  return (
    <tr>
      <th scope="col">{capitalised(heading)}</th>
      {columns.places.map((place) => {
        const label = commonLabel(rows, place);
        const figure = rows[0]?.figures[place];
        const shared = label !== null && columns.paired ? figure?.display.shared_label : null;
        return (
          <Fragment key={place}>
            <th
              scope="col"
              className={columns.paired ? "paired" : "numeric"}
              title={label === null ? undefined : figure?.display.meaning}
            >
              {shared ?? label ?? "Value"}
            </th>
            {place === 0 && columns.difference && (
              <th scope="col" className="numeric">
                Paired difference
              </th>
            )}
            {place === 0 && columns.finding && <th scope="col">Finding</th>}
          </Fragment>
        );
      })}
      {columns.nonPasses && <th scope="col">Not passed</th>}
      {columns.excluded && <th scope="col">Left out</th>}
      {columns.standIns && <th scope="col">Stood in</th>}
      <th scope="col" className="numeric">
        Evidence
      </th>
    </tr>
  );
}

function KindHeading({ figure }: { figure: FigureData | undefined }) {
  if (!figure?.kind) return null;
  return (
    <tr className="kind-heading">
      <td colSpan={99}>
        <KindBadge kind={figure.kind} /> <span className="muted small">{KINDS[figure.kind].meaning}</span>
      </td>
    </tr>
  );
}

function Row({ row, columns }: { row: Slice; columns: Columns }) {
  const { label, figures, stand_ins: standIns, flag } = row;
  const [first] = figures;
  if (!first) return null;
  const cell = (place: number, before: number | undefined) => {
    const [figure, baseline] = figures.slice(place);
    if (!figure) return <td />;
    if (columns.paired && baseline)
      return (
        <td>
          <PairCell pair={{ baseline, candidate: figure }} subject={label} />
        </td>
      );
    const countGiven = before !== undefined && figures[before]?.n === figure.n;
    return (
      <td className="numeric">
        <Figure variant="cell" figure={figure} subject={label} countGiven={countGiven} />
      </td>
    );
  };

  return (
    <tr>
      <th scope="row" data-wide={flag !== null || !hasRows(first)}>
        {label} {first.maturity && <MaturityBadge maturity={first.maturity} />}
        {flag && (
          <p className="slice-flag small" data-testid="slice-flag">
            <Icon name="warning" /> {flag}
          </p>
        )}
      </th>
      {columns.places.map((place, index) => (
        <Fragment key={place}>
          {cell(place, columns.places[index - 1])}
          {place === 0 && columns.difference && <DifferenceCell figure={first} />}
          {place === 0 && columns.finding && (
            <td>{first.claim.finding !== "descriptive" && <FindingButton figure={first} />}</td>
          )}
        </Fragment>
      ))}
      {columns.nonPasses && (
        <td className="non-passes">
          <Counts sort="non_pass" figure={first} subject={label} />
        </td>
      )}
      {columns.excluded && (
        <td className="excluded">
          <Counts sort="excluded" figure={first} subject={label} />
        </td>
      )}
      {columns.standIns && (
        <td>
          {standIns.map((figure) => (
            <Figure key={figure.display.label} variant="inline" figure={figure} subject={`In place of ${label}`} />
          ))}
        </td>
      )}
      <td className="numeric">
        <Provenance figure={first} />
      </td>
    </tr>
  );
}

function DifferenceCell({ figure }: { figure: FigureData }) {
  const { difference } = figure.claim;
  return (
    <td className="numeric" data-testid="difference">
      {difference && (
        <div className="figure" data-variant="cell">
          {difference.text}
          {difference.p_value !== null && <span className="muted small">{pValueText(difference.p_value)}</span>}
        </div>
      )}
    </td>
  );
}
