import { expect, test } from "vitest";

import { markAfterKey } from "./navigation";

// Two rows of three.
const grid = [0, 1, 2, 3, 4, 5].map((index) => ({ x: (index % 3) * 40, y: index < 3 ? 0 : 20, width: 40, height: 20 }));

test("up and down keep the column, and stop at the edge", () => {
  expect(markAfterKey(grid, 1, "ArrowDown")).toBe(4);
  expect(markAfterKey(grid, 5, "ArrowUp")).toBe(2);
  expect(markAfterKey(grid, 4, "ArrowDown")).toBe(4);
});

test("left and right reach every mark, and Tab is left alone", () => {
  expect(grid.map((_, from) => markAfterKey(grid, from, "ArrowRight"))).toEqual([1, 2, 3, 4, 5, 5]);
  expect(markAfterKey(grid, 0, "ArrowLeft")).toBe(0);
  expect(markAfterKey(grid, 0, "Tab")).toBeNull();
});
