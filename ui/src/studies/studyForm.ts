import type { PlanMetric, Metric, Study, Vocabulary } from "../bindings";
import { isShare } from "../figure/metrics";
import { countOf, lacking, NO_PLANS, numberOf, orNull, textOf, type Draft } from "../plans/draft";
import { percentProblem } from "../plans/percent";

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

export function isInPercent(planMetric: PlanMetric | undefined): boolean {
  return planMetric !== undefined && isShare(planMetric.metric);
}

export function formOf(given: Study, planMetric: PlanMetric | undefined): StudyForm {
  const study = { ...BLANK_STUDY, ...given };
  const percent = isInPercent(planMetric);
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
export function opponentsOf(planMetric: PlanMetric | undefined): Against[] {
  return [
    ...(planMetric?.naive ? ["own" as const] : []),
    ...(planMetric?.paired ? ["system" as const] : []),
    "threshold",
  ];
}

/** Numbers typed for one scale mean nothing on another, and not every metric has every opponent. */
export function withMetric(
  form: StudyForm,
  chosen: Pick<StudyForm, "metric" | "check">,
  planMetrics: PlanMetric[],
): StudyForm {
  const planMetricOf = (metric: Metric) => planMetrics.find((planMetric) => planMetric.metric === metric);
  const next = planMetricOf(chosen.metric);
  const opponents = opponentsOf(next);
  const isSameScale = isInPercent(next) === isInPercent(planMetricOf(form.metric));
  const cleared = isSameScale ? {} : { threshold: "", expected_low: "", expected_high: "" };
  const against = opponents.includes(form.against) ? form.against : (opponents[0] ?? "threshold");
  return { ...form, ...chosen, ...cleared, against };
}

/** The metric becomes one that the dataset can score. A dataset with no rows yet may come to score any. */
export function withDataset(
  form: StudyForm,
  dataset: string,
  { datasets, plan_metrics: planMetrics }: Pick<Vocabulary, "datasets" | "plan_metrics">,
): StudyForm {
  const metrics = datasets.find((one) => one.dataset === dataset.trim())?.metrics ?? [];
  const scorable = metrics.filter((metric) =>
    planMetrics.some((planMetric) => planMetric.metric === metric && planMetric.primary),
  );
  const [metric] = scorable;
  if (metric === undefined || scorable.includes(form.metric)) return { ...form, dataset };
  return withMetric({ ...form, dataset }, { metric, check: null }, planMetrics);
}

export function draftOf({ against, ...form }: StudyForm, planMetric: PlanMetric | undefined): Draft {
  const needed: [string, string | null][] = [
    ["a name", form.id],
    ["a hypothesis", form.hypothesis],
    ["a dataset", form.dataset],
    ["a system", form.system],
  ];
  if (planMetric?.of_check) needed.push(["a check", form.check]);
  if (against === "system") needed.push(["a system to beat", form.baseline]);
  if (against === "threshold") needed.push(["a value to beat", form.threshold]);
  if (planMetric && !planMetric.sequential) needed.push(["a size", form.size]);
  const lacks = lacking(needed);
  if (lacks) return lacks;

  const percent = isInPercent(planMetric);
  const values = {
    threshold: against === "threshold" ? numberOf(form.threshold, percent) : null,
    expected_low: numberOf(form.expected_low, percent),
    expected_high: numberOf(form.expected_high, percent),
  };
  const given = Object.values(values).filter((value) => value !== null);
  const size = countOf(form.size);
  const cost_cap = numberOf(form.cost_cap);
  if (given.some(Number.isNaN)) return { lacks: "The value to beat and the expected range must be numbers." };
  if (percent) {
    const typed = [against === "threshold" ? form.threshold : "", form.expected_low, form.expected_high];
    const [problem] = typed.filter((text) => text.trim() !== "").flatMap((text) => percentProblem(text) ?? []);
    if (problem) return { lacks: problem };
  }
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
