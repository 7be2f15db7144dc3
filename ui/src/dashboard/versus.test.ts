import { expect, test } from "vitest";

import type { Versus } from "../bindings";
import { standing, withSide } from "./versus";

const pair: Versus = { baseline: "a", candidate: "b", on: "ranges" };

test("the bar follows the choice, else the panel, else the first names", () => {
  expect(standing(pair, null, ["x", "y"])).toBe(pair);
  expect(standing(null, pair, ["x", "y"])).toEqual({ ...pair, on: null });
  expect(standing(null, null, ["x", "y"])).toEqual({ baseline: "x", candidate: "y", on: null });
});

test("no system is compared with itself", () => {
  expect(withSide(pair, "baseline", "b")).toEqual({ ...pair, baseline: "b", candidate: "a" });
  expect(withSide(pair, "candidate", "c")).toEqual({ ...pair, candidate: "c" });
});
