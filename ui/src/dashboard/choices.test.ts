import { expect, test } from "vitest";

import { resolved, sourceOf } from "./choices";

const dimensions = (...names: string[]) =>
  names.map((name) => ({ name, distinct: 2, calendar: false, kind: "text" as const, hindsight: false }));

test("a view starts with its usual slices, which can be turned off", () => {
  expect(resolved("direction", {}, [], "regime").by).toEqual(["regime"]);
  expect(resolved("calibration", {}, dimensions("regime"), null).by).toEqual([]);
  expect(resolved("direction", { by: null }, dimensions("regime"), "regime").by).toEqual([]);
});

test("a pick that has no values gives way to the default", () => {
  expect(resolved("direction", { by: "sector" }, dimensions("regime"), "regime").by).toEqual(["regime"]);
  expect(resolved("routing", { along: "trial" }, dimensions("month"), null).along).toBeNull();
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
});
