import type {
  EvidenceClass,
  PlanMetric,
  Maturity,
  Metric,
  Policy,
  Rule,
  RuleKind,
  Timing,
  Vocabulary,
} from "../bindings";
import { isDuration, isShare } from "../figure/metrics";
import { countOf, numberOf, textOf } from "../plans/draft";
import { percentProblem } from "../plans/percent";
import type { Within } from "../plans/within";

export type Terms = Pick<Vocabulary, "plan_metrics" | "rules">;

/** A requirement in the form. No kind takes more than one number, which is kept as it was typed. */
export type RuleDraft = {
  key: number;
  kind: RuleKind;
  metric: Metric | null;
  check: string | null;
  dataset: string | null;
  within: Within;
  /** A number of days as typed, the last round, or null for the whole record. */
  last: { days: string } | "round" | null;
  amount: string;
  /** Only a mean score may be bounded from either side. */
  isCeiling: boolean;
  evidence: EvidenceClass | null;
  timing: Timing | null;
  maturity: Maturity;
};

export type PolicyDraft = { id: string; datasets: string[]; shipped: string; rules: RuleDraft[] };

const AMOUNTS = ["at_least", "at_most", "margin", "size"] as const;
export type AmountField = (typeof AMOUNTS)[number];

export function takes(kind: RuleKind, field: string, { rules }: Terms): boolean {
  return rules.some((rule) => rule.kind === kind && [...rule.needed, ...rule.allowed].includes(field));
}

export function needs(kind: RuleKind, field: string, { rules }: Terms): boolean {
  return rules.some((rule) => rule.kind === kind && rule.needed.includes(field));
}

function compares(kind: RuleKind): boolean {
  return kind === "non_inferior" || kind === "no_regression";
}

export function fits(kind: RuleKind, planMetric: PlanMetric): boolean {
  if (kind === "edge") return planMetric.naive;
  if (compares(kind)) return planMetric.paired;
  if (kind === "study") return planMetric.primary;
  return kind !== "latency" || isDuration(planMetric.metric);
}

export function isPercent({ kind, metric }: Pick<RuleDraft, "kind" | "metric">): boolean {
  return metric === null ? compares(kind) : isShare(metric);
}

export function amountField({ kind, metric, isCeiling }: RuleDraft, terms: Terms): AmountField | null {
  if (kind !== "threshold") return AMOUNTS.find((field) => takes(kind, field, terms)) ?? null;
  const isLowerBetter = terms.plan_metrics.some(
    (planMetric) => planMetric.metric === metric && planMetric.lower_is_better,
  );
  return (metric === "mean_score" ? isCeiling : isLowerBetter) ? "at_most" : "at_least";
}

export function ruleDraft(rule: Partial<Rule>, key: number): RuleDraft {
  const { kind = "complete", metric = null, check = null, dataset = null, evidence = null, timing = null } = rule;
  const amount = textOf(rule.at_least ?? rule.at_most ?? rule.margin ?? rule.size, isPercent({ kind, metric }));
  const { where: within = {}, maturity = "gate" } = rule;
  const isCeiling = typeof rule.at_most === "number";
  const last = rule.last_round ? "round" : rule.last_days ? { days: String(rule.last_days) } : null;
  return { key, kind, metric, check, dataset, within, last, amount, isCeiling, evidence, timing, maturity };
}

export function policyDraft({ id, datasets, shipped, requirements }: Partial<Policy>): PolicyDraft {
  const rules = (requirements ?? []).map((rule, index) => ruleDraft(rule, index));
  return { id: id ?? "", datasets: datasets ?? [], shipped: shipped ?? "", rules };
}

/** What is wrong with the number as it was typed. The backend judges the rest, but speaks of shares from 0 to 1. */
export function amountProblem(draft: RuleDraft, terms: Terms): string | null {
  if (draft.last && draft.last !== "round" && !(Number(countOf(draft.last.days)) > 0))
    return "Give a whole number of days.";
  const field = amountField(draft, terms);
  if (field === null) return null;
  const value = numberOf(draft.amount, isPercent(draft)) ?? NaN;
  if (!Number.isFinite(value)) return "Give a number.";
  if (field === "size") return Number.isNaN(countOf(draft.amount)) ? "Give a whole number." : null;
  return isPercent(draft) ? percentProblem(draft.amount, field === "margin" ? "margin" : "level") : null;
}

export function ruleOf(draft: RuleDraft, terms: Terms): Rule {
  const { kind, metric, check, dataset, within, evidence, timing, maturity } = draft;
  const field = amountField(draft, terms);
  const amounts: Record<AmountField, number | null> = { at_least: null, at_most: null, margin: null, size: null };
  if (field) amounts[field] = numberOf(draft.amount, isPercent(draft));
  const last = draft.last === "round" ? { last_round: true } : draft.last && { last_days: countOf(draft.last.days) };
  return { kind, metric, check, dataset, where: within, ...amounts, ...last, evidence, timing, maturity };
}

export function policyOf({ id, datasets, shipped, rules }: PolicyDraft, terms: Terms): Policy {
  return {
    id: id.trim(),
    datasets,
    shipped: shipped.trim() || null,
    requirements: rules.map((rule) => ruleOf(rule, terms)),
  };
}
