import { expect, test } from "vitest";

import { pairsOf, pValueText, sharedLabel } from "./pairs";

test("the candidate comes first in each pair", () => {
  expect(pairsOf(["new runs", "old runs", "new cost", "old cost"])).toEqual([
    { baseline: "old runs", candidate: "new runs" },
    { baseline: "old cost", candidate: "new cost" },
  ]);
});

test("a pair's label drops the system, commas and clipping notwithstanding", () => {
  expect(sharedLabel("Runs passed, v2, cheap", "v2, cheap")).toBe("Runs passed");
  expect(sharedLabel("Mean cost, a-very-long-name…", "a-very-long-name-indeed")).toBe("Mean cost");
  expect(sharedLabel("Mean cost", "v2")).toBe("Mean cost");
});

test("a small p-value is never written as zero", () => {
  expect([0.0004, 0.0312, 1].map(pValueText)).toEqual(["p < 0.001", "p = 0.031", "p = 1.000"]);
});
