import "./explore.css";

import { useMemo, useState } from "react";

import { call, faultOf } from "../backend/call";
import { isLoading, useDimensions, useReading, useStoreQuery } from "../backend/reading";
import {
  commands,
  METRICS,
  type Dimensions,
  type Grid,
  type GridRequest,
  type Metric,
  type SystemId,
} from "../bindings";
import { FaultNotice } from "../controls/FaultNotice";
import { usePublished } from "../controls/observable";
import { options, Select } from "../controls/Select";
import { capitalised } from "../controls/words";
import { sliceable } from "../dashboard/choices";
import { SystemPicker } from "../dashboard/SystemPicker";
import { everyRow } from "../export/tables";
import { Tick } from "../plans/fields";
import { GridTable } from "./GridTable";
import { shownTable } from "./shown";

type Props = { request: GridRequest; onRequest: (request: GridRequest) => void };

const TABLE_OF_SOURCE = { forecasts: "forecasts", routes: "runs", runs: "trials" } as const;

function namesFor(grid: Grid | undefined, dimensions: Dimensions | undefined): string[] {
  const table = TABLE_OF_SOURCE[grid?.source ?? "forecasts"];
  return ["system", ...sliceable(dimensions?.[table] ?? []).map(({ name }) => name)];
}

function labelOf(metric: Metric): string {
  return metric === "multiclass_brier" ? "Brier score, of several outcomes" : METRICS[metric].label;
}

/** With every system in the table, only the dataset is left to choose. */
function FocusPicker({ grid: { request, systems }, onSelect }: { grid: Grid; onSelect: (focus: SystemId) => void }) {
  if (!request.focus || systems.length < 2) return null;
  if (request.rows !== "system" && request.columns !== "system")
    return <SystemPicker ids={systems} selected={request.focus} onSelect={onSelect} />;
  const datasets = [...new Set(systems.map(({ dataset }) => dataset))];
  const choose = (chosen: string) => {
    const first = systems.find(({ dataset }) => dataset === chosen);
    if (first) onSelect(first);
  };
  return (
    datasets.length > 1 && (
      <label className="picker-label">
        Dataset
        <Select data-testid="grid-dataset" value={request.focus.dataset} onChoose={choose}>
          {options(datasets)}
        </Select>
      </label>
    )
  );
}

type PickerProps = {
  axis: "rows" | "columns";
  names: string[];
  value: string | null;
  /** The other axis's dimension. */
  taken: string | null;
  onChoose: (name: string | null) => void;
};

function DimensionPicker({ axis, names, value, taken, onChoose }: PickerProps) {
  const listed = value === null ? names : [...names, value];
  return (
    <label className="picker-label">
      {capitalised(axis)}
      <Select data-testid={`grid-${axis}`} value={value ?? ""} onChoose={(name) => onChoose(name || null)}>
        {(value === null || axis === "columns") && <option value="">none</option>}
        {options([...new Set(listed)].filter((name) => name !== taken))}
      </Select>
    </label>
  );
}

export function GridView({ request, onRequest }: Props) {
  const { filter } = useReading();
  const answer = useStoreQuery(["grid", filter, request], () => call(commands.grid(filter, request)));
  const [shaded, setShaded] = useState(true);
  // The pickers outlive an error, since one of them may be its cause.
  const [last, setLast] = useState(answer.data);
  if (answer.data && answer.data !== last) setLast(answer.data);
  const grid = answer.data;
  const names = namesFor(last, useDimensions(filter).data);
  const metric = request.metric ?? last?.request.metric ?? null;
  const rows = request.rows ?? last?.request.rows ?? null;
  const { columns } = request;
  const table = useMemo(
    () => (grid?.cells.length ? { ...everyRow("figures", filter), grid: grid.request } : null),
    [grid, filter],
  );
  usePublished(shownTable, table);

  return (
    <div className="stack" data-stale={answer.isPlaceholderData} aria-busy={isLoading(answer) || undefined}>
      <header className="page-head with-actions">
        <div className="cluster">
          <Tick label="Heat map" testId="grid-shaded" value={shaded} onEdit={setShaded} />
        </div>
        <h1 data-testid="headline">{grid?.headline ?? "Any metric, by any two dimensions"}</h1>
        <p className="muted">{grid?.detail}</p>
      </header>
      <section className="card stack">
        <div className="card-head grid-pickers">
          <label className="picker-label">
            Metric
            <Select
              data-testid="grid-metric"
              value={metric ?? ""}
              onChoose={(chosen) =>
                onRequest({ ...request, metric: last?.metrics.find((one) => one === chosen) ?? null })
              }
            >
              {last?.metrics.map((one) => (
                <option key={one} value={one}>
                  {labelOf(one)}
                </option>
              ))}
            </Select>
          </label>
          <DimensionPicker
            axis="rows"
            names={names}
            value={rows}
            taken={columns}
            onChoose={(name) => onRequest({ ...request, rows: name })}
          />
          <DimensionPicker
            axis="columns"
            names={names}
            value={columns}
            taken={rows}
            onChoose={(name) => onRequest({ ...request, rows, columns: name })}
          />
          {last && <FocusPicker grid={last} onSelect={(focus) => onRequest({ ...request, focus })} />}
        </div>
        {answer.error && (
          <div>
            <FaultNotice fault={faultOf(answer.error)} onRetry={answer.refetch} />
            <button
              className="button dashboard-reset"
              onClick={() => onRequest({ metric: null, rows: null, columns: null, focus: null })}
            >
              Reset this table
            </button>
          </div>
        )}
        {answer.isPending && <div className="skeleton" />}
        {grid && grid.cells.length > 0 && (
          <>
            <GridTable grid={grid} shaded={shaded} />
            <p className="card-note">
              {grid.cells[0]?.figure.display.meaning}.{" "}
              {shaded && "Stronger colour means a higher value, and is not a finding. "}
              Each count opens its rows, and each finding its claim.
            </p>
          </>
        )}
      </section>
    </div>
  );
}
