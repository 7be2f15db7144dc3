import { expect, test } from "vitest";

import type { Candidate } from "../bindings";
import { byPolicy, lookOf, marksOf } from "./wording";

function candidate(fields: Partial<Candidate>): Candidate {
  return { system: "a", datasets: [], policy: null, decided: null, shipped: false, ...fields };
}

test("a hold for want of evidence looks unlike a hold for a failure", () => {
  expect(lookOf({ recommendation: "ship", lacks_evidence: false })).toBe("ship");
  expect(lookOf({ recommendation: "hold", lacks_evidence: false })).toBe("failed");
  expect(lookOf({ recommendation: "hold", lacks_evidence: true })).toBe("lacking");
});

test("a version that has been replaced is shipped, and no longer in use", () => {
  expect(marksOf(candidate({}))).toEqual([]);
  expect(marksOf(candidate({ decided: "ship" }))).toEqual(["Shipped"]);
  expect(marksOf(candidate({ decided: "ship", shipped: true }))).toEqual(["In use"]);
  expect(marksOf(candidate({ decided: "hold", shipped: true }))).toEqual(["In use", "Held"]);
});

test("candidates keep their order under each policy", () => {
  const [a, b, c] = [candidate({ policy: "p" }), candidate({ system: "b" }), candidate({ system: "c", policy: "p" })];
  expect(byPolicy([a, b, c])).toEqual([
    ["p", [a, c]],
    [null, [b]],
  ]);
});
