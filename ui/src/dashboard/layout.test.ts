import { expect, test } from "vitest";

import { loneHalves } from "./layout";

const charts = (...halves: boolean[]) => halves.map((half, index) => ({ id: String(index), half }));

test("a half chart is alone unless its neighbour is a free half", () => {
  expect(loneHalves(charts(true, true, false))).toEqual([]);
  expect(loneHalves(charts(true, false, true))).toEqual(["0", "2"]);
  expect(loneHalves(charts(true, true, true))).toEqual(["2"]);
});
