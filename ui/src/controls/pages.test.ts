import { expect, test } from "vitest";

import { lastOffset } from "./pages";

test("the last page is never empty, unless the list is", () => {
  expect([0, 10, 11, 100_000].map((total) => lastOffset(total, 10))).toEqual([0, 0, 10, 99_990]);
});
