import { expect, test } from "vitest";

import { withoutValue, withValue } from "./within";

test("a value is listed once", () => {
  const within = withValue({ regime: ["calm"] }, "regime", "volatile");
  expect(withValue(within, "regime", "calm")).toEqual({ regime: ["calm", "volatile"] });
});

test("a column may be named like a property of every object", () => {
  expect(withValue({}, "constructor", "a")).toEqual({ constructor: ["a"] });
});

test("a dimension goes with its last value", () => {
  expect(withoutValue({ regime: ["calm"], desk: ["calm"] }, "regime", "calm")).toEqual({ desk: ["calm"] });
});
