import { expect, test } from "vitest";

import type { Measure } from "../bindings";
import { isTimed } from "./timed";

const timed = (measure: Measure, n = 5) => isTimed({ basis: "recomputed", n, rows: { measure } });

test("forecasts have a timing, and runs have none", () => {
  expect([timed("call"), timed({ event: "probability" }), timed({ inside: null })]).toEqual([true, true, true]);
  expect([timed("grave"), timed({ evidenced: false }), timed({ routed: "top1" })]).toEqual([false, false, false]);
});

test("a figure with no scored row has none", () => {
  expect(timed("call", 0)).toBe(false);
});
