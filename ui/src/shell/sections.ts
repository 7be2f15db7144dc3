import type { View } from "../bindings";
import type { IconName } from "../controls/Icon";

export type PlanPage = "readiness" | "failures" | "studies" | "maturity";
export type ExplorePage = "grid" | "sql" | "saved";
export type Page =
  | View
  | PlanPage
  | ExplorePage
  | "overview"
  | "sources"
  | "forecasts"
  | "queue"
  | "market"
  | "graders"
  | "clients"
  | "record";

/** One line of the sidebar. Its pages are its tabs. */
export type Section = { id: string; name: string; icon: IconName; pages: Page[] };

export const SECTIONS: Section[] = [
  { id: "overview", name: "Overview", icon: "overview", pages: ["overview"] },
  {
    id: "forecasts",
    name: "Forecasts",
    icon: "calibration",
    pages: ["calibration", "direction", "edge", "returns", "estimates", "ranges", "ranking", "forecasts", "queue"],
  },
  { id: "runs", name: "Agent runs", icon: "runs", pages: ["runs", "routing", "graders", "maturity"] },
  { id: "compare", name: "Compare", icon: "compare", pages: ["leaderboard", "compare"] },
  { id: "shipping", name: "Ship or hold", icon: "readiness", pages: ["readiness", "failures", "studies"] },
  { id: "explore", name: "Explore", icon: "forecasts", pages: ["grid", "sql", "saved"] },
  { id: "clients", name: "Clients", icon: "clients", pages: ["clients"] },
  { id: "data", name: "Data", icon: "record", pages: ["record", "sources", "market", "reported"] },
];

export const PAGES = SECTIONS.flatMap(({ pages }) => pages);

export const PAGE_NAMES: Record<Page, string> = {
  overview: "Overview",
  calibration: "Calibration",
  direction: "Direction",
  edge: "Over time",
  returns: "Returns",
  estimates: "Estimates",
  ranges: "Ranges",
  ranking: "Ranking",
  forecasts: "Rows",
  queue: "Waiting to settle",
  runs: "Results",
  routing: "Routing",
  graders: "Graders",
  maturity: "Checks",
  leaderboard: "Leaderboard",
  compare: "Two systems",
  readiness: "Readiness",
  failures: "Failures",
  studies: "Studies",
  grid: "Table",
  sql: "SQL",
  saved: "Saved views",
  clients: "Clients",
  record: "Imports and integrity",
  sources: "Sources",
  market: "Prices and regimes",
  reported: "Published figures",
};

/** What people may look for by another name than its page's. */
export const PAGE_KEYWORDS: Partial<Record<Page, string[]>> = {
  overview: ["home", "alarms", "falls", "weak spots", "digest"],
  edge: ["edge"],
  queue: ["queue", "resolve", "claims"],
  graders: ["review", "judge"],
  readiness: ["gate", "policy", "decision", "release report"],
  grid: ["pivot", "heat map", "breakdown"],
  sql: ["query"],
  clients: ["client record", "slice", "timeline", "preview"],
  record: ["verify", "checkpoint", "retract", "team"],
  sources: ["refresh", "keep"],
  market: ["conviction levels"],
};

export function sectionOf(page: Page | null): Section | undefined {
  return SECTIONS.find(({ pages }) => page !== null && pages.includes(page));
}

/** For a list of every page: "Agent runs: Results". */
export function fullName(page: Page): string {
  const section = sectionOf(page);
  return section && section.pages.length > 1 ? `${section.name}: ${PAGE_NAMES[page]}` : PAGE_NAMES[page];
}
