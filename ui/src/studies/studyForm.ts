import type { GaugeInfo, Study } from "../bindings";
import { countOf, lacking, NO_PLANS, numberOf, orNull, textOf, type Draft } from "../plans/draft";

type Typed = "threshold" | "size" | "expected_low" | "expected_high" | "cost_cap";
export type Against = "own" | "system" | "threshold";
export type StudyForm = Omit<Required<Study>, Typed> & Record<Typed, string> & { against: Against };

export const BLANK_STUDY: Required<Study> = {
  id: "",
  hypothesis: "",
  dataset: "",
  system: "",
  metric: "accuracy",
  check: null,
  baseline: null,
  threshold: null,
  where: {},
  from: null,
  to: null,
  last_only: false,
  starts_now: true,
  size: null,
  expected_low: null,
  expected_high: null,
  cost_cap: null,
  limit: "replay",
};

/** A Brier score and an AUC also lie from 0 to 1, but nobody writes them as percentages. */
export function isShare(gauge: GaugeInfo | undefined): boolean {
  return gauge !== undefined && gauge.bounded && gauge.metric !== "brier" && gauge.metric !== "auc";
}

export function formOf(given: Study, gauge: GaugeInfo | undefined): StudyForm {
  const study = { ...BLANK_STUDY, ...given };
  const percent = isShare(gauge);
  return {
    ...study,
    against: study.baseline !== null ? "system" : study.threshold !== null ? "threshold" : "own",
    threshold: textOf(study.threshold, percent),
    expected_low: textOf(study.expected_low, percent),
    expected_high: textOf(study.expected_high, percent),
    size: textOf(study.size),
    cost_cap: textOf(study.cost_cap),
  };
}

/** What a metric can be held against. */
export function opponentsOf(gauge: GaugeInfo | undefined): Against[] {
  return [...(gauge?.naive ? ["own" as const] : []), ...(gauge?.paired ? ["system" as const] : []), "threshold"];
}

export function draftOf({ against, ...form }: StudyForm, gauge: GaugeInfo | undefined): Draft {
  const needed: [string, string | null][] = [
    ["a name", form.id],
    ["a hypothesis", form.hypothesis],
    ["a dataset", form.dataset],
    ["a system", form.system],
  ];
  if (gauge?.of_check) needed.push(["a check", form.check]);
  if (against === "system") needed.push(["a system to beat", form.baseline]);
  if (against === "threshold") needed.push(["a value to beat", form.threshold]);
  if (gauge && !gauge.sequential) needed.push(["a size", form.size]);
  const lacks = lacking(needed);
  if (lacks) return lacks;

  const percent = isShare(gauge);
  const values = {
    threshold: against === "threshold" ? numberOf(form.threshold, percent) : null,
    expected_low: numberOf(form.expected_low, percent),
    expected_high: numberOf(form.expected_high, percent),
  };
  const given = Object.values(values).filter((value) => value !== null);
  const [size, cost_cap] = [countOf(form.size), numberOf(form.cost_cap)];
  if (given.some(Number.isNaN)) return { lacks: "The value to beat and the expected range must be numbers." };
  if (percent && given.some((value) => value < 0 || value > 1)) return { lacks: "A percentage must be from 0 to 100." };
  if (Number.isNaN(size)) return { lacks: "The size must be a whole number." };
  if (Number.isNaN(cost_cap)) return { lacks: "The cost cap must be a number." };

  const study: Study = {
    ...form,
    ...values,
    size,
    cost_cap,
    id: form.id.trim(),
    system: form.system.trim(),
    dataset: form.dataset.trim(),
    baseline: against === "system" ? orNull(form.baseline) : null,
    from: orNull(form.from),
    to: orNull(form.to),
  };
  return { plans: { ...NO_PLANS, studies: [study] } };
}
