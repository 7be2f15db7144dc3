import { expect, test } from "vitest";

import { formOf, moveLabel, rulingOf } from "./form";

const check = { dataset: "d", check: "c", maturity: "diagnostic" } as const;
const blank = formOf({ rulings: [] });

test("a criterion must be one that can fail", () => {
  expect(rulingOf(check, blank)).toBeNull();
  expect(rulingOf(check, { ...blank, runs: "0" })).toBeNull();
  expect(rulingOf(check, { ...blank, runs: "10", days: "two" })).toBeNull();
  expect(rulingOf(check, { ...blank, false_positives: "0" })).toMatchObject({ false_positives: 0, to: null });
});

test("only a demotion needs no criterion", () => {
  expect(rulingOf(check, { ...blank, to: "experimental" })).toMatchObject({ to: "experimental", runs: null });
  expect(rulingOf(check, { ...blank, to: "gate" })).toBeNull();
});

test("a move is named by its direction", () => {
  expect(moveLabel("experimental", "diagnostic")).toBe("Promote to diagnostic");
  expect(moveLabel("gate", "diagnostic")).toBe("Demote to diagnostic");
});
