import { expect, test } from "vitest";

import type { PlanMetric, Metric, Rule } from "../bindings";
import { amountProblem, ruleDraft, ruleOf, type Terms } from "./draft";

function planMetric(metric: Metric, fields: Partial<PlanMetric>): PlanMetric {
  const flags = { of_check: false, lower_is_better: false, bounded: false, naive: false, paired: false };
  return { metric, label: metric, source: "runs", primary: false, sequential: false, ...flags, ...fields };
}

const terms: Terms = {
  plan_metrics: [
    planMetric("run_pass_rate", { bounded: true }),
    planMetric("brier", { bounded: true, lower_is_better: true }),
    planMetric("mean_score", {}),
  ],
  rules: [
    { kind: "floor", needed: [], allowed: ["dataset", "where"] },
    { kind: "threshold", needed: ["metric"], allowed: ["check", "at_least", "at_most"] },
    { kind: "non_inferior", needed: ["margin"], allowed: ["metric"] },
    { kind: "size", needed: ["size"], allowed: [] },
    { kind: "cost", needed: ["at_most"], allowed: [] },
  ],
};

const draftOf = (rule: Partial<Rule>) => ruleDraft(rule, 0);

test.each<[Partial<Rule>, string]>([
  [{ kind: "floor", where: { split: ["held_out"] }, maturity: "diagnostic" }, ""],
  [{ kind: "threshold", metric: "run_pass_rate", at_least: 0.07 }, "7"],
  [{ kind: "threshold", metric: "run_pass_rate", at_least: 0.999 }, "99.9"],
  [{ kind: "threshold", metric: "brier", at_most: 0.2 }, "0.2"],
  [{ kind: "threshold", metric: "mean_score", check: "tone", at_most: -3 }, "-3"],
  [{ kind: "non_inferior", margin: 0 }, "0"],
  [{ kind: "non_inferior", margin: 0.05 }, "5"],
  [{ kind: "size", size: 200 }, "200"],
  [{ kind: "cost", at_most: 0.04 }, "0.04"],
])("%j shows as “%s”, and comes back unchanged", (rule, typed) => {
  expect(draftOf(rule).amount).toBe(typed);
  expect(ruleOf(draftOf(rule), terms)).toMatchObject(rule);
});

test("a threshold faces the way that its metric does", () => {
  const draft = { ...draftOf({ kind: "threshold", metric: "run_pass_rate" }), amount: "80", isCeiling: true };
  expect(ruleOf(draft, terms)).toMatchObject({ at_least: 0.8, at_most: null });
});

test("a number that would not reach the backend as typed is refused", () => {
  const problem = (rule: Partial<Rule>, amount: string) => amountProblem({ ...draftOf(rule), amount }, terms);
  expect(problem({ kind: "floor" }, "")).toBeNull();
  expect(problem({ kind: "cost" }, " ")).toBe("Give a number.");
  expect(problem({ kind: "cost" }, "1,5")).toBe("Give a number.");
  expect(problem({ kind: "size" }, "1.5")).toBe("Give a whole number.");
  expect(problem({ kind: "non_inferior" }, "0.05")).toMatch("5% or 0.05%");
  expect(problem({ kind: "threshold", metric: "run_pass_rate" }, "0.8")).toMatch("80% or 0.8%");
  expect(problem({ kind: "threshold", metric: "brier" }, "0.2")).toBeNull();
  expect(problem({ kind: "non_inferior" }, "101")).toBe("Give a number from 0 to 100.");
});
