import { expect, test } from "vitest";

import { commonCount, loneHalves } from "./layout";

const charts = (...halves: boolean[]) => halves.map((half, index) => ({ id: String(index), half }));

test("a half chart is alone unless its neighbour is a free half", () => {
  expect(loneHalves(charts(true, true, false))).toEqual([]);
  expect(loneHalves(charts(true, false, true))).toEqual(["0", "2"]);
  expect(loneHalves(charts(true, true, true))).toEqual(["2"]);
});

test("a count is said once only where two means share it", () => {
  const figure = (counts: string, k: number | null = null) => ({ k, display: { counts } });
  expect(commonCount([figure("3 days"), figure("9 calls"), figure("9 calls")])).toEqual(figure("9 calls"));
  expect(commonCount([figure("3 days"), figure("1 of 2", 1), figure("1 of 2", 1)])).toBeUndefined();
});
