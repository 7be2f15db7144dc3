import { SIDEBAR } from "../bindings";
import type { IconName } from "../controls/Icon";

export type PlanPage = "readiness" | "failures" | "studies" | "maturity";
export type Page = (typeof SIDEBAR)[number]["pages"][number][0];

/** One line of the sidebar. Its pages are its tabs. */
export type Section = { id: string; name: string; icon: IconName; pages: Page[] };

export const SECTIONS: Section[] = SIDEBAR.map((section) => ({ ...section, pages: section.pages.map(([id]) => id) }));

export const PAGES = SECTIONS.flatMap(({ pages }) => pages);

export const PAGE_NAMES = Object.fromEntries(
  SIDEBAR.flatMap(({ pages }): readonly (readonly [Page, string])[] => pages),
) as Record<Page, string>;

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
