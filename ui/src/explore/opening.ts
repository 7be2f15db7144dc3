import type { ExportRequest } from "../bindings";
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
  const own = {
    by: by[0] ?? null,
    along: along ?? undefined,
    depth: depth ?? undefined,
    cost,
    versus: versus ?? undefined,
  };
  return { page: view, filter, focus, choices: { ...choices, [view]: own } };
}
