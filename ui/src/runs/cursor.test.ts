import { expect, test } from "vitest";

import { cursorAfterKey } from "./cursor";

test("arrows stay within the lines and their marks", () => {
  const lengths = [4, 2];
  expect(cursorAfterKey(lengths, { line: 0, place: 3 }, "ArrowDown")).toEqual({ line: 1, place: 1 });
  expect(cursorAfterKey(lengths, { line: 0, place: 3 }, "ArrowRight")).toEqual({ line: 0, place: 3 });
  expect(cursorAfterKey(lengths, { line: 0, place: 1 }, "ArrowUp")).toEqual({ line: 0, place: 1 });
  expect(cursorAfterKey(lengths, { line: 0, place: 1 }, "Tab")).toBeNull();
});
