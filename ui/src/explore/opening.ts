import type { ExportRequest, Metric, View } from "../bindings";
import { valuesOf } from "../filter/filter";
import type { Place } from "../shell/place";
import type { Page } from "../shell/sections";

const PAGE_OF_TABLE: Partial<Record<ExportRequest["table"], Page>> = {
  runs: "runs",
  verdicts: "runs",
  routes: "routing",
  prices: "market",
  figures: "overview",
  recalibration: "calibration",
  record: "record",
};

const LEADING_METRIC: Partial<Record<View, Metric>> = {
  calibration: "brier",
  direction: "accuracy",
  returns: "mean_return",
  estimates: "mae",
  ranges: "wis",
  ranking: "rank_ic",
  routing: "plan_inclusion",
  runs: "run_pass_rate",
};

/** Where a saved view opens. */
export function opening(
  { table, filter, query, grid, sql }: ExportRequest,
  { choices }: Pick<Place, "choices">,
): Partial<Place> {
  if (sql) return { page: "sql", filter, sql: sql.text };
  if (grid) return { page: "grid", filter, grid };
  if (table === "timeline") return { page: "clients", client: valuesOf(filter, "client")[0] ?? null };
  if (!query) return { page: PAGE_OF_TABLE[table] ?? "forecasts", filter };
  const { view, focus, by, along, depth, cost_bps: cost, versus } = query;
  // A dashboard is sliced by one dimension, so a view that the command line saved with two opens as a table.
  const [rows, columns] = by;
  const metric = LEADING_METRIC[view];
  if (rows && columns && metric && cost === null)
    return { page: "grid", filter, grid: { metric, rows, columns, focus } };
  const own = {
    by: by[0] ?? null,
    along: along ?? undefined,
    depth: depth ?? undefined,
    cost,
    versus: versus ?? undefined,
  };
  return { page: view, filter, focus, choices: { ...choices, [view]: own } };
}
