import { expect, test } from "vitest";

import { readersOf } from "./readers";

test("the clients that a text would reach are named", () => {
  expect(readersOf(["client:Acme", "house", "client:Bolt: Asia"])).toBe("Acme and Bolt: Asia");
  expect(readersOf(["client:Acme", "shared"])).toBe("every client");
  expect(readersOf(["house"])).toBeNull();
});
