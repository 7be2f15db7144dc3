import type { PlanMetric, Metric } from "../bindings";
import { Choice, Row, Suggested } from "./fields";
import { useVocabulary } from "./useVocabulary";

type Props = {
  label?: string;
  /** Its two inputs are `<testId>-metric` and `<testId>-check`. */
  testId?: string;
  metric: Metric | null;
  check: string | null;
  /** Whose checks are suggested. With none, every dataset's. */
  dataset?: string | null;
  fits?: (planMetric: PlanMetric) => boolean;
  onChange: (planMetric: { metric: Metric; check: string | null }) => void;
};

/** A metric, and the check that it is about where it needs one. */
export function MetricField({ label = "Metric", testId = "metric", metric, check, dataset, fits, onChange }: Props) {
  const { plan_metrics: planMetrics = [], datasets = [] } = useVocabulary().data ?? {};
  const isOfCheck = (one: Metric) => planMetrics.some((planMetric) => planMetric.metric === one && planMetric.of_check);
  const checks = datasets.filter((one) => !dataset || one.dataset === dataset).flatMap((one) => one.checks);
  return (
    <Row>
      <Choice
        label={label}
        testId={`${testId}-metric`}
        value={metric ?? ""}
        options={planMetrics
          .filter((planMetric) => fits?.(planMetric) ?? true)
          .map((planMetric) => [planMetric.metric, planMetric.label] as const)}
        onChoose={(chosen: Metric) => onChange({ metric: chosen, check: isOfCheck(chosen) ? check : null })}
      />
      {metric && isOfCheck(metric) && (
        <Suggested
          label="Check"
          testId={`${testId}-check`}
          known={[...new Set(checks)]}
          value={check ?? ""}
          onEdit={(typed) => onChange({ metric, check: typed || null })}
        />
      )}
    </Row>
  );
}
