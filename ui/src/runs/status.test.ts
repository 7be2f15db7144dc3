import { expect, test } from "vitest";

import { lookOf, statusLabel } from "./status";

test("only a failure looks serious", () => {
  expect(lookOf("fail", true)).toBe("serious");
  expect(statusLabel("fail", true)).toBe("Serious failure");
  expect(lookOf("pass", true)).toBe("pass");
});

test("what is not counted shares a look, and keeps its name", () => {
  expect([lookOf("unresolved"), lookOf("not_applicable")]).toEqual(["not_counted", "not_counted"]);
  expect(statusLabel("unresolved")).toBe("Unresolved");
});
