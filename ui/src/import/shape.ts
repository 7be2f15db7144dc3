import type { Inspection, StoreInfo } from "../bindings";
import { counted } from "../controls/words";
import type { Page } from "../shell/place";
import { sourceOf, type Mapping } from "./mapping";

const FORECAST_PAGES: Page[] = [
  "calibration",
  "direction",
  "edge",
  "returns",
  "ranges",
  "forecasts",
  "queue",
  "market",
  "compare",
];

/** The chart that each kind of answer is judged by. */
const ANSWER_PAGES: [role: string, page: Page][] = [
  ["probability", "calibration"],
  ["direction", "direction"],
  ["score", "direction"],
  ["low", "ranges"],
];

/** A table needs its columns mapped. A recognised file may be labelled. Backsight's own formats take nothing. */
export function shapeOf({ native, format, table }: Inspection): "table" | "recognised" | "native" {
  if (format !== null && (table === "runs" || table === "reported")) return "recognised";
  return native ? "native" : "table";
}

/** What was chosen. The inspection names only the first file, even of a folder. */
export function chosenName({ paths, name }: Pick<Inspection, "paths" | "name">): string {
  if (paths.length > 1) return `${name} and ${counted(paths.length - 1, "other file")}`;
  const chosen = paths[0]?.split(/[\\/]/).findLast(Boolean) ?? name;
  return chosen === name ? name : `the folder ${chosen}`;
}

/** The pages that show what is imported, best first. */
export function fittingPages(inspection: Inspection, mapping: Mapping): Page[] {
  if (inspection.table === "reported") return ["reported"];
  if (inspection.table === "forecasts") {
    const own = ANSWER_PAGES.find(([role]) => sourceOf(inspection, mapping, role).columns.length > 0)?.[1];
    return own ? [own, ...FORECAST_PAGES.filter((page) => page !== own)] : FORECAST_PAGES;
  }
  if (inspection.table !== "runs") return [];
  // A table with no verdicts has only its routing to show.
  const isJudged = inspection.native || sourceOf(inspection, mapping, "verdict").columns.length > 0;
  return isJudged ? ["runs", "routing", "compare"] : ["routing", "runs", "compare"];
}

/** The best chart, wherever the person was. Until it has something to show, any page that fits will do. */
export function landing(fitting: Page[], { views }: Pick<StoreInfo, "views">): Page[] {
  return views.some((view) => view === fitting[0]) ? fitting.slice(0, 1) : fitting;
}
