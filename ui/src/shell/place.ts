import type { Filter, StoreInfo, SystemId, View } from "../bindings";
import type { Choices } from "../dashboard/choices";
import { NO_FILTER } from "../filter/filter";

export type Page = View | "forecasts" | "queue" | "market" | "graders" | "record";

export const PAGE_GROUPS: { name: string; pages: Page[] }[] = [
  { name: "Forecasts", pages: ["calibration", "direction", "edge", "returns", "ranges"] },
  { name: "Desk", pages: ["forecasts", "queue", "market"] },
  { name: "Agent", pages: ["runs", "routing", "graders"] },
  { name: "Evidence", pages: ["compare", "reported", "record"] },
];

/** Where a person is within one store. None of it means anything in another. */
export type Place = {
  path: string | null;
  /** Null until the store has something to show. */
  page: Page | null;
  filter: Filter;
  focus: SystemId | null;
  choices: Partial<Record<View, Choices>>;
};

export const NOWHERE: Place = { path: null, page: null, filter: NO_FILTER, focus: null, choices: {} };

export function isEmpty(store: StoreInfo): boolean {
  return store.forecasts + store.runs + store.prices + store.reported + store.contracts === 0;
}

/** These serve an empty store too: conviction levels, for one, come before the calls that name them. */
export function needsNoData(page: Page): page is "market" | "record" {
  return page === "market" || page === "record";
}

function firstPage(store: StoreInfo): Page | null {
  if (store.views[0]) return store.views[0];
  if (store.forecasts > 0) return "forecasts";
  if (store.prices > 0) return "market";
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
