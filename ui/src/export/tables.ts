import type { Exported, ExportRequest, Filter, Query, RowColumn, StoreInfo } from "../bindings";
import { clientOnly, NO_FILTER, toggled } from "../filter/filter";
import type { Place } from "../shell/place";
import type { Page } from "../shell/sections";

export type Table = "settled" | "all" | "runs" | "verdicts" | "prices" | "view" | "figures" | "record";

type Holdings = Pick<StoreInfo, "forecasts" | "runs" | "prices" | "views">;

/** The tables that this store has, with their names. `shown` is the dashboard on screen. */
export function tablesOf(store: Holdings, shown: Query | null): (readonly [Table, string])[] {
  const all: [Table, string, boolean][] = [
    ["settled", "Settled forecasts", store.forecasts > 0],
    ["all", "All forecasts, with their status", store.forecasts > 0],
    ["runs", "Runs", store.runs > 0],
    ["verdicts", "Verdicts", store.runs > 0],
    ["prices", "Prices", store.prices > 0],
    ["view", "Figures of this view", shown !== null],
    ["figures", "Figures of every view", store.views.length > 0],
    ["record", "The whole record", true],
  ];
  return all.filter(([, , has]) => has).map(([table, name]) => [table, name]);
}

const TABLE_OF_PAGE: Partial<Record<Page, Table>> = {
  queue: "all",
  market: "prices",
  runs: "runs",
  routing: "runs",
  graders: "runs",
  reported: "view",
  compare: "view",
  leaderboard: "view",
  record: "record",
};

/** The table that a page shows, else the first there is. */
export function firstTable(page: Page | null, offered: Table[]): Table {
  return offered.find((table) => page !== null && table === TABLE_OF_PAGE[page]) ?? offered[0] ?? "record";
}

/** The Clients page has no filter bar. What it shows is one client's record, or the list of them all. */
export function filterOf({ page, client, filter }: Pick<Place, "page" | "client" | "filter">): Filter {
  if (page !== "clients") return filter;
  return client === null ? NO_FILTER : toggled(NO_FILTER, "client", client);
}

/** A list hides the columns that say nothing of its rows. An export marks some roles, and drops a file's prefix. */
export function unlisted(columns: string[], listed: RowColumn[]): string[] {
  const headings = new Set(listed.flatMap(({ id }) => [id, `role.${id}`, id.replace(/^file\./, "")]));
  return columns.filter((name) => !headings.has(name));
}

export function everyRow(table: Exported, filter: Filter): ExportRequest {
  return { table, filter, status: "all", columns: [], query: null };
}

/** With every column. The record goes whole or for one client, so the rest of the filter is dropped for it. */
export function requestFor(table: Table, filter: Filter, shown: Query | null): ExportRequest {
  switch (table) {
    case "settled":
    case "all":
      return { ...everyRow("forecasts", filter), status: table };
    case "view":
      return { ...everyRow("figures", filter), query: shown };
    case "record":
      return everyRow(table, clientOnly(filter));
    default:
      return everyRow(table, filter);
  }
}
