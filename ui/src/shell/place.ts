import type { Filter, GateRequest, StoreInfo, SystemId, View } from "../bindings";
import type { Choices } from "../dashboard/choices";
import { NO_FILTER } from "../filter/filter";

/** These judge the whole record by what was registered, so the filter has no say in them. */
const PLAN_PAGES = ["readiness", "failures", "studies", "maturity"] as const;

export type PlanPage = (typeof PLAN_PAGES)[number];
export type Page = View | PlanPage | "forecasts" | "queue" | "market" | "graders" | "record";

export const PAGE_GROUPS: { name: string | null; pages: Page[] }[] = [
  { name: null, pages: ["readiness", "failures"] },
  { name: "Forecasts", pages: ["calibration", "direction", "edge", "returns", "ranges"] },
  { name: "Desk", pages: ["forecasts", "queue", "market"] },
  { name: "Agent", pages: ["runs", "routing", "graders", "maturity"] },
  { name: "Evidence", pages: ["compare", "studies", "reported", "record"] },
];

/** Where a person is within one store. None of it means anything in another. */
export type Place = {
  path: string | null;
  /** Null until the store has something to show. */
  page: Page | null;
  filter: Filter;
  focus: SystemId | null;
  choices: Partial<Record<View, Choices>>;
  /** What Readiness asks about. */
  gate: GateRequest;
};

const FIRST_CANDIDATE: GateRequest = { system: null, policy: null, baseline: null };

export const NOWHERE: Place = {
  path: null,
  page: null,
  filter: NO_FILTER,
  focus: null,
  choices: {},
  gate: FIRST_CANDIDATE,
};

export function isPlanPage(page: Page | null): page is PlanPage {
  return PLAN_PAGES.some((planPage) => planPage === page);
}

export function isEmpty(store: StoreInfo): boolean {
  return store.forecasts + store.runs + store.prices + store.reported + store.contracts === 0;
}

/** These serve an empty store too: a study comes before its runs, and conviction levels before their calls. */
export function needsNoData(page: Page): page is PlanPage | "market" | "record" {
  return isPlanPage(page) || page === "market" || page === "record";
}

function firstPage(store: StoreInfo): Page | null {
  if (store.policies > 0) return "readiness";
  if (store.views[0]) return store.views[0];
  if (store.forecasts > 0) return "forecasts";
  if (store.prices > 0) return "market";
  if (store.studies > 0) return "studies";
  return isEmpty(store) ? null : "record";
}

function hasData(store: StoreInfo, page: Page): boolean {
  if (needsNoData(page)) return true;
  if (page === "graders") return store.runs + store.contracts > 0;
  return page === "forecasts" || page === "queue" ? store.forecasts > 0 : store.views.includes(page);
}

/** The place as it must be for this store: the same object when nothing needs to change. */
export function placeIn(place: Place, store: StoreInfo | null): Place {
  if (!store) return NOWHERE;
  if (store.path !== place.path) return { ...NOWHERE, path: store.path, page: firstPage(store) };
  const page = place.page ?? firstPage(store);
  return page === place.page ? place : { ...place, page };
}

/** `fitting` is the pages that show what was imported, best first. With none, any page that has data will do. */
export function afterImport(before: Place, store: StoreInfo, fitting: Page[] = []): Place {
  const place = placeIn(before, store);
  const offered = fitting.filter((page) => hasData(store, page));
  const wasThere = before.path === store.path && before.page !== null;
  if (offered[0])
    return wasThere && offered.some((page) => page === place.page) ? place : { ...place, page: offered[0] };
  return place.page && hasData(store, place.page) ? place : { ...place, page: firstPage(store) };
}
