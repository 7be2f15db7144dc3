import { expect, test } from "vitest";

import type { Figure } from "../bindings";
import { sentenceOf } from "./sentence";

const filter = { conditions: [], from: null, to: null, last_only: false };
const figure = {
  dataset: "earnings",
  system: "atlas",
  group: { regime: "volatile" },
  k: 6,
  why: null,
  interval: { level: 0.95 },
  display: { label: "Accuracy", counts: "6 of 10", value: "60.0%", interval: "31–83%" },
  claim: {
    finding: "not_established",
    text: "An edge is not established.",
    limits: ["2 are missing", "It is a replay."],
  },
  evidence_class: "replay",
  standing: "exploratory",
  rows: { measure: "call" },
} as unknown as Figure;

test("a figure's sentence has its scope, counts, interval, evidence and every limit", () => {
  const sentence = sentenceOf(figure, filter);
  expect(sentence).toContain("Accuracy of atlas (earnings; regime volatile): 6 of 10, 60.0% (95% interval 31–83%).");
  expect(sentence).toContain("Evidence: replay");
  expect(sentence).toContain("Limits: 2 are missing. It is a replay.");
});
