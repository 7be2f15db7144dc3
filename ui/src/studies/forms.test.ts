import { expect, test } from "vitest";

import type { PlanMetric } from "../bindings";
import * as cards from "./cardForm";
import { BLANK_STUDY, draftOf, formOf, opponentsOf, withDataset } from "./studyForm";

const accuracy: PlanMetric = {
  metric: "accuracy",
  label: "Accuracy",
  source: "forecasts",
  of_check: false,
  lower_is_better: false,
  bounded: true,
  naive: true,
  paired: true,
  primary: true,
  sequential: true,
};
const study = { ...BLANK_STUDY, id: "s", hypothesis: "h", dataset: "d", system: "a", threshold: 0.57, size: 200 };
const card = {
  ...cards.BLANK_CARD,
  id: "c",
  change: "x",
  dataset: "d",
  baseline: "a",
  candidate: "b",
  seeds: ["1", "2"],
};

test("opening a form changes nothing in its plan", () => {
  expect(draftOf(formOf(study, accuracy), accuracy)).toHaveProperty("plans.studies", [study]);
  expect(cards.draftOf(cards.formOf(card))).toHaveProperty("plans.cards", [card]);
});

test("shares are typed as percentages, and a Brier score is not", () => {
  expect(formOf(study, accuracy).threshold).toBe("57");
  expect(formOf(study, { ...accuracy, metric: "brier" }).threshold).toBe("0.57");
  expect(draftOf({ ...formOf(study, accuracy), threshold: "120" }, accuracy)).toHaveProperty("lacks");
});

test("fields that are hidden are not registered", () => {
  const form = { ...formOf(study, accuracy), baseline: "b", against: "own" as const };
  expect(draftOf(form, accuracy)).toMatchObject({ plans: { studies: [{ baseline: null, threshold: null }] } });
  expect(cards.draftOf({ ...cards.formOf(card), baseline_regime: "calm" })).toHaveProperty("plans.cards", [card]);
});

test("a metric is offered only what it can be held against", () => {
  expect(opponentsOf({ ...accuracy, naive: false })).toEqual(["system", "threshold"]);
});

test("a value that may be a share is not taken for a percentage", () => {
  expect(draftOf({ ...formOf(study, accuracy), threshold: "0.8" }, accuracy)).toHaveProperty("lacks");
});

test("the metric follows the dataset to one that it can score", () => {
  const passed: PlanMetric = { ...accuracy, metric: "run_pass_rate", source: "runs", naive: false };
  const names = { systems: [], checks: [], cases: [], behaviours: [] };
  const datasets = [
    { ...names, dataset: "suite", metrics: [passed.metric] },
    { ...names, dataset: "calls", metrics: [accuracy.metric] },
  ];
  const vocabulary = { plan_metrics: [accuracy, passed], datasets };
  const form = withDataset(formOf(BLANK_STUDY, accuracy), "suite", vocabulary);
  expect(form).toMatchObject({ metric: "run_pass_rate", against: "system" });
  expect(withDataset(form, "calls", vocabulary).metric).toBe("accuracy");
  expect(withDataset(form, "new", vocabulary).metric).toBe("run_pass_rate");
});

test("a stage is listed only while it says something", () => {
  const stages = cards.withStage([], { stage: "settlement", check: null, evidence: "synthetic" });
  expect(stages).toHaveLength(1);
  expect(cards.withStage(stages, { stage: "settlement", check: null, evidence: null })).toEqual([]);
});
