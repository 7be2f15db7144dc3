import { expect, test } from "vitest";

import { isDay, parseRange, presets } from "./days";
import { filteredDimensions, isFiltering, NO_FILTER, toggled, valuesOf, without } from "./filter";

test("values of a dimension add up, and a second click removes one", () => {
  const both = toggled(toggled(NO_FILTER, "regime", "calm"), "regime", "volatile");
  expect(valuesOf(both, "regime")).toEqual(["calm", "volatile"]);
  expect(filteredDimensions(both)).toEqual(["regime"]);
  expect(valuesOf(toggled(both, "regime", "calm"), "regime")).toEqual(["volatile"]);
  expect(isFiltering(without(both, "regime"))).toBe(false);
});

test("a client replaces the one before and leaves the rest alone", () => {
  const before = toggled(toggled({ ...NO_FILTER, from: "2026-01-01" }, "client", "acme"), "subject", "acme");
  expect(toggled(before, "client", "birch")).toEqual({
    conditions: [
      { dimension: "subject", value: "acme" },
      { dimension: "client", value: "birch" },
    ],
    from: "2026-01-01",
    to: null,
    last_only: false,
  });
});

test("last forecasts only is a filter, and outlives a change of values", () => {
  const last = { ...NO_FILTER, last_only: true };
  expect(isFiltering(last)).toBe(true);
  expect(without(toggled(last, "regime", "calm"), "regime")).toEqual(last);
});

test("only real days pass", () => {
  expect(["2024-02-29", "1999-12-31"].every(isDay)).toBe(true);
  expect(["2026-02-29", "2026-13-01", "2026-1-1", "01/02/2026", ""].some(isDay)).toBe(false);
});

test("a range may be open, but not backwards", () => {
  expect(parseRange(" 2026-03-01 ", "")).toEqual({ from: "2026-03-01", to: null });
  expect(parseRange("2026-03-02", "2026-03-01")).toHaveProperty("problem");
  expect(parseRange("", "March")).toHaveProperty("problem");
});

test("presets include both of their ends", () => {
  expect(presets("2024-03-03").map(({ from }) => from)).toEqual([
    "2024-02-26",
    "2024-02-03",
    "2023-12-05",
    "2024-01-01",
  ]);
});
