import { expect, test } from "vitest";

import { numberOf, textOf } from "./draft";
import { percentProblem } from "./percent";

test("a number that may be a share is refused, with both readings", () => {
  expect(percentProblem("0.8")).toMatch("80% or 0.8%");
  expect(percentProblem(".05", "margin")).toMatch("5% or 0.05%");
  expect(percentProblem("1")).toMatch("100% or 1%");
});

test("a number with one reading is taken", () => {
  for (const text of ["80", "0.8%", "0", "1.5", "100", "1 %"]) expect(percentProblem(text)).toBeNull();
  expect(percentProblem("1", "margin")).toBeNull();
});

test("what is no percentage is refused", () => {
  for (const text of ["", "%", "most", "101", "-1"]) expect(percentProblem(text)).not.toBeNull();
});

test("a stored share is shown so that it is taken back unchanged", () => {
  for (const share of [0, 0.008, 0.01, 0.57, 0.577, 1]) {
    expect(percentProblem(textOf(share, true))).toBeNull();
    expect(numberOf(textOf(share, true), true)).toBe(share);
  }
});
