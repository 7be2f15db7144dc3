import { expect, test } from "vitest";

import { linesOf } from "./sparkline";

test("the line since a fall starts where the line before it ends, and worse is lower", () => {
  expect(linesOf({ before: [1, 1], after: [0] })).toEqual(["2,2 70,2", "70,2 138,26"]);
});

test("equal values make a level line", () => {
  expect(linesOf({ before: [3], after: [3] })[1]).toBe("2,14 138,14");
});
