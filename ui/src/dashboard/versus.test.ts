import { expect, test } from "vitest";

import type { Versus } from "../bindings";
import { byDatasets, standing, withMeasure, withSide } from "./versus";

const pair: Versus = { baseline: "a", candidate: "b", on: "ranges" };

test("the bar follows the choice, else the panel, else the latest two", () => {
  expect(standing(pair, null, ["x", "y"])).toBe(pair);
  expect(standing(null, pair, ["x", "y"])).toEqual({ ...pair, on: null });
  expect(standing(null, null, ["x", "y"])).toEqual({ baseline: "x", candidate: "y", on: null });
});

test("no system is compared with itself", () => {
  expect(withSide(pair, "baseline", "b")).toEqual({ ...pair, baseline: "b", candidate: "a" });
  expect(withSide(pair, "candidate", "c")).toEqual({ ...pair, candidate: "c" });
});

const fields = [
  { dataset: "calls", systems: ["a", "b"] },
  { dataset: "plans", systems: ["a", "b"] },
  { dataset: "suite", systems: ["h1", "h2", "h3"] },
];

test("a system from another dataset brings its neighbour, and drops the measure", () => {
  expect(withSide(pair, "baseline", "h1", fields)).toEqual({ baseline: "h1", candidate: "h2", on: null });
  expect(withSide(pair, "candidate", "h2", fields)).toEqual({ baseline: "h1", candidate: "h2", on: null });
  expect(withSide(pair, "baseline", "h3", fields)).toEqual({ baseline: "h3", candidate: "h2", on: null });
  const within: Versus = { baseline: "h1", candidate: "h2", on: "runs" };
  expect(withSide(within, "candidate", "h3", fields)).toEqual({ ...within, candidate: "h3" });
});

test("a system in several datasets is listed once", () => {
  expect([...byDatasets(["a", "b", "h1"], fields)]).toEqual([
    ["calls, plans", ["a", "b"]],
    ["suite", ["h1"]],
  ]);
});

test("a measure that the pair lacks moves to a pair that has it", () => {
  const able = (dataset: string, ...systems: string[]) => systems.map((system) => ({ dataset, system }));
  const suite = [...able("lone", "b"), ...able("suite", "h10", "h1", "h9")];
  const versions = ["h10", "b", "h9", "h1"];
  expect(withMeasure(pair, "runs", suite, versions)).toEqual({ baseline: "h9", candidate: "h1", on: "runs" });
  expect(withMeasure(pair, "runs", [...suite, ...able("plans", "a", "b")], versions)).toEqual({ ...pair, on: "runs" });
  expect(withMeasure(pair, "runs", [], versions)).toEqual({ ...pair, on: "runs" });
});
