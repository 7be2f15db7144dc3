import { expect, test } from "vitest";

import { NOWHERE, type Place } from "./place";
import { back, forward, movedTo, startingAt } from "./trail";

const first: Place = { ...NOWHERE, path: "a", page: "calibration" };
const second: Place = { ...first, page: "direction" };
const walked = movedTo(startingAt(first), second);

test("back and forward retrace the steps, and stop at the ends", () => {
  expect(back(walked).place).toBe(first);
  expect(back(back(walked))).toEqual(back(walked));
  expect(forward(back(walked))).toEqual(walked);
  expect(forward(walked)).toBe(walked);
});

test("a new step drops those ahead", () => {
  expect(movedTo(back(walked), { ...first, page: "runs" })).toMatchObject({ behind: [first], ahead: [] });
});

test("a filter is a step, and a picker or the same view again is not", () => {
  expect(movedTo(walked, { ...second, filter: { ...second.filter, last_only: true } }).behind).toHaveLength(2);
  expect(movedTo(walked, { ...second, choices: { direction: { by: "month" } } }).behind).toHaveLength(1);
  expect(movedTo(walked, { ...second }).behind).toHaveLength(1);
});

test("nothing leads back into another store, or out of a preview", () => {
  expect(movedTo(walked, { ...first, path: "b" }).behind).toEqual([]);
  expect(movedTo(walked, { ...first, preview: "acme" }).behind).toEqual([]);
});
