import type { ExportRequest, Figure, Query, View } from "../bindings";
import { defaultQuery } from "../dashboard/choices";
import { hasRows } from "../figure/basis";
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

/** These views have no table in Explore. */
const WITHOUT_TABLE: View[] = ["edge", "reported", "leaderboard", "compare"];

/** Gives the figure that leads a dashboard, if it has any. */
type ReadLead = (query: Query) => Promise<Pick<Figure, "metric" | "basis"> | undefined>;

/** Where a saved view opens. */
export async function opening(
  { table, filter, query, grid, sql }: ExportRequest,
  { choices }: Pick<Place, "choices">,
  readLead: ReadLead,
): Promise<Partial<Place>> {
  if (sql) return { page: "sql", filter, sql: sql.text };
  if (grid) return { page: "grid", filter, grid };
  if (table === "timeline") return { page: "clients", client: valuesOf(filter, "client")[0] ?? null };
  if (!query) return { page: PAGE_OF_TABLE[table] ?? "forecasts", filter };

  const { view, focus, by, along, depth, cost_bps: cost, versus } = query;
  // A dashboard is sliced by one dimension, so a view that the command line saved with two opens as a table.
  const [rows, columns] = by;
  if (rows && columns && cost === null && !WITHOUT_TABLE.includes(view)) {
    // The metric depends on the system's answers: probabilities get a Brier score, and scores an AUC.
    const lead = await readLead(defaultQuery(view, filter, focus));
    if (lead && hasRows(lead)) return { page: "grid", filter, grid: { metric: lead.metric, rows, columns, focus } };
  }
  const own = {
    by: rows ?? null,
    along: along ?? undefined,
    depth: depth ?? undefined,
    cost,
    versus: versus ?? undefined,
  };
  return { page: view, filter, focus, choices: { ...choices, [view]: own } };
}

/** The dimensions that a view was saved with, and that the page which it opens on has no room for. */
export function unshown({ query, grid, sql }: ExportRequest, { page }: Partial<Place>): string[] {
  if (!query || grid || sql) return [];
  return query.by.slice(page === "grid" ? 2 : 1);
}
