import { expect, test } from "vitest";

import { extentOf, offsetAt, offsetShowing, rowsAround } from "./scrolling";

const VIEW_PX = 500;

test("a short list scrolls pixel for pixel", () => {
  expect(extentOf(3, VIEW_PX)).toEqual({ roomPx: 90, scale: 1, mostOffsetPx: 0 });
  expect(offsetAt(1234, extentOf(1000, VIEW_PX))).toBe(1234);
});

test.each([200_001, 10_000_000, 4_000_000_000])("the scroller's ends are the first and last of %i rows", (count) => {
  const extent = extentOf(count, VIEW_PX);
  const rowsAt = (topPx: number) => rowsAround(offsetAt(topPx, extent), VIEW_PX, count, 0);
  expect(extent.roomPx).toBeLessThan(2 ** 23);
  expect(rowsAt(0)[0]).toBe(0);
  expect(rowsAt(extent.roomPx - VIEW_PX - 0.5)[1]).toBe(count - 1);
});

test("a row is brought into sight by the least move", () => {
  expect(offsetShowing(12, 300, VIEW_PX)).toBe(300);
  expect(offsetShowing(2, 300, VIEW_PX)).toBe(60);
  expect(offsetShowing(99, 300, VIEW_PX)).toBe(2500);
});
