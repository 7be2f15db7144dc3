import { expect, test } from "vitest";

import { excerpt, part } from "./excerpt";

test("short text is whole, and long or tall text is cut", () => {
  expect(excerpt("a\nb")).toBe("a\nb");
  expect(excerpt("x".repeat(400))).toHaveLength(400);
  expect(excerpt("x".repeat(5_000_000))).toHaveLength(360);
  expect(excerpt("x\n".repeat(50))).toBe("x\nx\nx\nx\nx");
});

test("parts add up to the text and split no character", () => {
  const text = "ab😀cd";
  expect([0, 3].map((offset) => part(text, offset, 3))).toEqual(["ab", "😀cd"]);
});
