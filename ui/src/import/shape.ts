import type { Figure, Inspection, StoreInfo } from "../bindings";
import { counted } from "../controls/words";
import { nameOf } from "../drop/dropped";
import type { Page } from "../shell/sections";
import type { Given } from "./given";
import { sourceOf } from "./mapping";

const FORECAST_PAGES: Page[] = [
  "calibration",
  "direction",
  "edge",
  "returns",
  "estimates",
  "ranges",
  "ranking",
  "forecasts",
  "queue",
  "market",
  "compare",
];

/** The chart that each kind of answer is judged by. */
const ANSWER_PAGES: [role: string, page: Page][] = [
  ["probability", "calibration"],
  ["direction", "direction"],
  ["chance", "calibration"],
  ["odds", "calibration"],
  ["chances", "calibration"],
  ["score", "ranking"],
  ["estimate", "estimates"],
  ["low", "ranges"],
  ["value", "ranges"],
  ["quantiles", "ranges"],
];

const METRIC_PAGES: Partial<Record<string, Page>> = { mae: "estimates", wis: "ranges", range_coverage: "ranges" };

/**
 * A table needs its columns mapped. A recognised file may be labelled. A whole record, or a file with no rows, takes
 * nothing. A file is unopened until its sheet, list or encoding is named.
 */
export function shapeOf(inspection: Inspection): "table" | "recognised" | "native" | "unopened" {
  const { native, table } = inspection;
  if (table === null) return native ? "native" : "unopened";
  return native || isLog(inspection) ? "recognised" : "table";
}

/** A log can be long to read, and asks little. */
export function isLog({ format, table }: Inspection): boolean {
  return format !== null && (table === "runs" || table === "reported");
}

/** What was chosen. The inspection names only the first file, even of a folder. */
export function chosenName({ paths, name }: Pick<Inspection, "paths" | "name">): string {
  if (paths.length > 1) return `${name} and ${counted(paths.length - 1, "other file")}`;
  const chosen = nameOf(paths) || name;
  return chosen === name ? name : `the folder ${chosen}`;
}

/** The pages that show what is imported, best first. */
export function fittingPages(
  inspection: Inspection,
  given: Given,
  figures: Pick<Figure, "metric" | "n">[] = [],
): Page[] {
  const has = (role: string) => sourceOf(inspection, given, role).columns.length > 0;
  const hasLevels = has("bullish_at") || inspection.set.some(({ role }) => role === "bullish_at");
  if (inspection.table === "reported") return ["reported"];
  if (inspection.table === "forecasts") {
    // A known format has every kind of column, so its figures tell what it holds.
    const scored = inspection.native ? METRIC_PAGES[figures[0]?.metric ?? ""] : undefined;
    const first = scored ?? ANSWER_PAGES.find(([role]) => has(role))?.[1];
    const own = first === "ranking" && hasLevels ? "direction" : first;
    return own ? [own, ...FORECAST_PAGES.filter((page) => page !== own)] : FORECAST_PAGES;
  }
  if (inspection.table !== "runs") return [];
  // A log's verdicts and plans are not among its columns, so there the preview's figures tell whether it was judged.
  const hasNoPassRate = figures.length > 0 && !figures.some(({ metric, n }) => metric === "run_pass_rate" && n > 0);
  const leadsWithRoutes = inspection.native ? hasNoPassRate && has("expected") : !has("verdict") && has("plan");
  return leadsWithRoutes ? ["routing", "runs", "compare"] : ["runs", "routing", "compare"];
}

/** The best chart, wherever the person was. Until it has something to show, any page that fits will do. */
export function landing(fitting: Page[], { views }: Pick<StoreInfo, "views">): Page[] {
  return views.some((view) => view === fitting[0]) ? fitting.slice(0, 1) : fitting;
}
