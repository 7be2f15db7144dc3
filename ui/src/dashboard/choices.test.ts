import { expect, test } from "vitest";

import { resolved, sourceOf } from "./choices";

const dimensions = (...names: string[]) => names.map((name) => ({ name, distinct: 2, calendar: false }));

test("direction is sliced by the first present of regime, trend, volatility and month", () => {
  expect(resolved("direction", {}, dimensions("month", "regime")).by).toEqual(["regime"]);
  expect(resolved("direction", {}, dimensions("month", "volatility", "trend")).by).toEqual(["trend"]);
  expect(resolved("direction", {}, dimensions("month", "volatility")).by).toEqual(["volatility"]);
  expect(resolved("direction", {}, dimensions("month")).by).toEqual(["month"]);
  expect(resolved("direction", {}, dimensions("subject")).by).toEqual([]);
});

test("the other views start unsliced, and direction can be", () => {
  expect(resolved("compare", {}, dimensions("regime")).by).toEqual([]);
  expect(resolved("calibration", {}, dimensions("regime")).by).toEqual([]);
  expect(resolved("direction", { by: null }, dimensions("regime")).by).toEqual([]);
});

test("a pick that has no values gives way to the default", () => {
  expect(resolved("direction", { by: "sector" }, dimensions("regime")).by).toEqual(["regime"]);
  expect(resolved("routing", { along: "trial" }, dimensions("month")).along).toBeNull();
});

test("the dimensions are those of the table that the panel reads", () => {
  const id = { dataset: "d", system: "s" };
  const on = (subject: "runs" | "routing") => ({ id, versus: { baseline: "a", candidate: "s", on: subject } });
  expect([sourceOf("runs", null), sourceOf("routing", null), sourceOf("compare", null)]).toEqual([
    "trials",
    "runs",
    "forecasts",
  ]);
  expect([sourceOf("compare", on("runs")), sourceOf("compare", on("routing"))]).toEqual(["trials", "runs"]);
  expect(sourceOf("direction", { id: { ...id, reported: true }, versus: null })).toBe("reported");
  expect(resolved("direction", {}, dimensions("regime"), true).by).toEqual([]);
});
