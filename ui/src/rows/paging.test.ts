import { expect, test } from "vitest";

import { nextSort, pagesOf } from "./paging";

test("a range of rows asks for just its pages", () => {
  expect(pagesOf(0, 199)).toEqual([0]);
  expect(pagesOf(199, 200)).toEqual([0, 1]);
  expect(pagesOf(1000, 1030)).toEqual([5]);
});

test("a column sorts up, then down, then not at all", () => {
  const up = nextSort({ column: "other", descending: true }, "due_at");
  expect(up).toEqual({ column: "due_at", descending: false });
  expect(nextSort(up, "due_at")).toEqual({ column: "due_at", descending: true });
  expect(nextSort(nextSort(up, "due_at"), "due_at")).toBeNull();
});
