import type { Filter, GateRequest, GridRequest, StoreInfo, SystemId, View } from "../bindings";
import type { Choices } from "../dashboard/choices";
import { NO_FILTER } from "../filter/filter";
import { SECTIONS, type Page, type PlanPage, type Section } from "./sections";

/** These judge the whole record by what was registered, so the filter has no say in them. */
const PLAN_PAGES: PlanPage[] = ["readiness", "failures", "studies", "maturity"];

/** Plans, decisions and sources are the house's own, so a client has no pages for them. */
export function isOffered(store: StoreInfo | null, page: Page): boolean {
  return !store || store.access.house || !(isPlanPage(page) || page === "sources");
}

export function sectionsOf(store: StoreInfo | null): Section[] {
  const offered = SECTIONS.map((section) => ({
    ...section,
    pages: section.pages.filter((page) => isOffered(store, page)),
  }));
  return offered.filter(({ pages }) => pages.length > 0);
}

/** A tab shows only where there is something for it, or while it is open. */
export function tabsOf(store: StoreInfo, { pages }: Section, open: Page): Page[] {
  const isUseful = (page: Page) => (page === "maturity" ? isFilled(store, page) : hasData(store, page));
  return pages.filter((page) => page === open || (isOffered(store, page) && isUseful(page)));
}

/** Where a line of the sidebar leads: back to its last tab, else to the first with something to show. */
export function entryTo(store: StoreInfo, { pages }: Section, last: Page | undefined): Page | undefined {
  return (
    pages.find((page) => page === last && hasData(store, page)) ??
    pages.find((page) => isFilled(store, page)) ??
    pages[0]
  );
}

/** Where a person is within one store. None of it means anything in another. */
export type Place = {
  path: string | null;
  /** The client that is being previewed. */
  preview: string | null;
  /** Null until the store has something to show. */
  page: Page | null;
  filter: Filter;
  focus: SystemId | null;
  choices: Partial<Record<View, Choices>>;
  grid: GridRequest;
  /** The query that was last run. */
  sql: string;
  /** What Readiness asks about. */
  gate: GateRequest;
  /** Whose page Clients shows. */
  client: string | null;
};

const FIRST_CANDIDATE: GateRequest = { system: null, policy: null, baseline: null };

export const NOWHERE: Place = {
  path: null,
  preview: null,
  page: null,
  filter: NO_FILTER,
  focus: null,
  choices: {},
  grid: { metric: null, rows: null, columns: null, focus: null },
  sql: "",
  gate: FIRST_CANDIDATE,
  client: null,
};

function isPlanPage(page: Page | null): page is PlanPage {
  return PLAN_PAGES.some((planPage) => planPage === page);
}

/** The other pages have a bar of their own, or nothing to import or export. */
export function hasToolbar(page: Page): boolean {
  return !isPlanPage(page) && page !== "clients" && page !== "saved";
}

export function takesFilter(page: Page): boolean {
  return hasToolbar(page) && !needsNoData(page) && page !== "overview";
}

/** A saved view opens on its page again, so that must be one that its export tells. */
export function canBeSaved(store: StoreInfo, page: Page): boolean {
  return store.access.preview === null && takesFilter(page) && page !== "queue" && page !== "graders";
}

export function isEmpty(store: StoreInfo): boolean {
  return store.forecasts + store.runs + store.prices + store.reported + store.contracts === 0;
}

/** These serve an empty store too: a study comes before its runs, and conviction levels before their calls. */
export function needsNoData(page: Page): page is PlanPage | "market" | "clients" | "record" | "sources" {
  return isPlanPage(page) || page === "market" || page === "clients" || page === "record" || page === "sources";
}

function firstPage(store: StoreInfo): Page | null {
  if (!store.access.house) return "clients";
  if (!isEmpty(store)) return "overview";
  if (store.policies > 0) return "readiness";
  return store.studies > 0 ? "studies" : null;
}

function hasData(store: StoreInfo, page: Page): boolean {
  if (needsNoData(page)) return true;
  if (page === "overview" || page === "sql" || page === "saved") return !isEmpty(store);
  if (page === "grid") return store.forecasts + store.runs > 0;
  if (page === "graders") return store.runs + store.contracts > 0;
  return page === "forecasts" || page === "queue" ? store.forecasts > 0 : store.views.includes(page);
}

/** Whether a page has anything to show, as against forms to fill in. */
export function isFilled(store: StoreInfo, page: Page): boolean {
  const { failures, studies, clients, prices, runs, forecasts } = store;
  const counts: Partial<Record<Page, number>> = {
    readiness: runs + forecasts,
    failures,
    studies,
    clients,
    market: prices,
    maturity: runs,
  };
  return hasData(store, page) && counts[page] !== 0;
}

/** The place as it must be for this store: the same object when nothing needs to change. */
export function placeIn(place: Place, store: StoreInfo | null): Place {
  // A store that is out of reach may come back.
  if (!store) return place;
  const { path } = store;
  const { preview } = store.access;
  if (path !== place.path) return { ...NOWHERE, path, preview, page: firstPage(store) };
  // The filter and the focus may name what the other side cannot see.
  if (preview !== place.preview)
    return { ...NOWHERE, path, preview, page: "clients", client: preview ?? place.preview };
  const page = place.page && isOffered(store, place.page) ? place.page : firstPage(store);
  return page === place.page ? place : { ...place, page };
}

/** `fitting` is the pages that show what was imported, best first. With none, any page that has data will do. */
export function afterImport(before: Place, store: StoreInfo, fitting: Page[] = []): Place {
  // The filter might hide the new rows. Back returns to it.
  const place = { ...placeIn(before, store), filter: NO_FILTER };
  const offered = fitting.filter((page) => hasData(store, page));
  const wasThere = before.path === store.path && before.page !== null;
  const { page } = place;
  const suits = page !== null && (offered.length > 0 ? offered.includes(page) : hasData(store, page));
  if (wasThere && suits) return place;
  return { ...place, page: offered[0] ?? store.views[0] ?? firstPage(store) };
}
