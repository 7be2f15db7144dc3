import { expect, test } from "vitest";

import type { Access, StoreInfo } from "../bindings";
import { afterImport, isFilled, entryTo, NOWHERE, placeIn, sectionsOf, tabsOf, type Place } from "./place";
import { PAGES, sectionOf, type Section } from "./sections";

const HOUSE: Access = { writable: true, house: true, preview: null, slice: null, member: null };
const CLIENT: Access = { ...HOUSE, writable: false, house: false };

function store(fields: Partial<StoreInfo>): StoreInfo {
  return {
    name: "a",
    path: "a",
    zone: "UTC",
    demo: false,
    holds_demo: false,
    revision: "1",
    views: [],
    forecasts: 0,
    unsettled: false,
    runs: 0,
    prices: 0,
    reported: 0,
    contracts: 0,
    policies: 0,
    studies: 0,
    failures: 0,
    decisions: 0,
    as_of: null,
    clients: 0,
    access: HOUSE,
    team: null,
    ...fields,
  };
}

const filtered: Place = {
  ...NOWHERE,
  path: "a",
  page: "calibration",
  filter: { conditions: [{ dimension: "client", value: "acme" }], from: null, to: null, last_only: false },
  focus: { dataset: "default", system: "v1" },
};

test("only the views with something to show count as filled", () => {
  const held = store({ views: ["direction"], forecasts: 1 });
  expect(PAGES.filter((page) => isFilled(held, page))).toEqual([
    "overview",
    "direction",
    "forecasts",
    "queue",
    "readiness",
    "grid",
    "sql",
    "saved",
    "record",
    "sources",
  ]);
});

test("a store opens on Overview, whatever it holds", () => {
  for (const held of [{ forecasts: 1 }, { prices: 1 }, { contracts: 1 }, { runs: 1, policies: 1 }])
    expect(placeIn(NOWHERE, store(held)).page).toBe("overview");
});

test("a store with no records opens on its plans, if it has any", () => {
  expect(placeIn(NOWHERE, store({ policies: 1 })).page).toBe("readiness");
  expect(placeIn(NOWHERE, store({ studies: 1 })).page).toBe("studies");
  expect(placeIn(NOWHERE, store({})).page).toBeNull();
});

test("an import clears the filter, which might hide its rows", () => {
  expect(afterImport(filtered, store({ views: ["calibration"], forecasts: 1 })).filter).toEqual(NOWHERE.filter);
});

test("an empty store moves on once records arrive", () => {
  expect(placeIn(placeIn(NOWHERE, store({})), store({ views: ["routing"], runs: 1 })).page).toBe("overview");
});

test("another store drops the filter and the focus, and a new revision does not", () => {
  expect(placeIn(filtered, store({ path: "b" }))).toEqual({ ...NOWHERE, path: "b" });
  expect(placeIn(filtered, store({ revision: "2", views: ["routing"], runs: 1 }))).toBe(filtered);
});

test("a client opens on its own page, and has none of the house's", () => {
  const theirs = store({ access: CLIENT, views: ["runs"], runs: 1 });
  expect(placeIn(NOWHERE, theirs).page).toBe("clients");
  expect(placeIn({ ...filtered, page: "studies" }, theirs).page).toBe("clients");
  expect(sectionsOf(theirs).flatMap(({ pages }) => pages)).not.toContain("readiness");
});

test("a preview drops the filter, and is left at that client's page", () => {
  const previewing = placeIn(filtered, store({ access: { ...CLIENT, preview: "birch" } }));
  expect(previewing).toEqual({ ...NOWHERE, path: "a", preview: "birch", page: "clients", client: "birch" });
  expect(placeIn(previewing, store({}))).toEqual({ ...previewing, preview: null });
});

test("a lost connection keeps the place", () => {
  expect(placeIn(placeIn(filtered, null), store({ forecasts: 1 }))).toBe(filtered);
});

test("an import leaves a view only if that view has no data", () => {
  expect(afterImport(filtered, store({ views: ["routing"], runs: 1 })).page).toBe("routing");
  expect(afterImport(filtered, store({ views: ["calibration"], forecasts: 1 })).page).toBe("calibration");
});

test("an import goes to a view that shows it, unless one is open", () => {
  const both = store({ views: ["calibration", "routing", "runs"], forecasts: 1, runs: 1 });
  expect(afterImport(filtered, both, ["runs", "routing"]).page).toBe("runs");
  expect(afterImport({ ...filtered, page: "routing" }, both, ["runs", "routing"]).page).toBe("routing");
  expect(afterImport(NOWHERE, store({ views: ["routing", "runs"], runs: 1 }), ["runs", "routing"]).page).toBe("runs");
  expect(afterImport(filtered, both, ["reported"]).page).toBe("calibration");
});

test("a section has a tab for what the store holds, and leads back to the last one", () => {
  const held = store({ views: ["direction", "ranking"], forecasts: 1 });
  const section: Section = { id: "", name: "", icon: "runs", pages: sectionOf("edge")?.pages ?? [] };
  expect(tabsOf(held, section, "direction")).toEqual(["direction", "ranking", "forecasts", "queue"]);
  expect(tabsOf(held, section, "ranges")).toContain("ranges");
  expect([undefined, "ranking" as const, "ranges" as const].map((last) => entryTo(held, section, last))).toEqual([
    "direction",
    "ranking",
    "direction",
  ]);
  expect(entryTo(held, { ...section, pages: ["runs", "maturity"] }, undefined)).toBe("runs");
});
