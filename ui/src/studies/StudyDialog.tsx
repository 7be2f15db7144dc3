import { useState } from "react";

import type { PlanMetric, Metric, Study, Vocabulary } from "../bindings";
import { Field } from "../controls/Field";
import { Choice, Part, Prose, Row, Suggested, Tick } from "../plans/fields";
import { MetricField } from "../plans/MetricField";
import { LimitField } from "../plans/LimitField";
import { PlanDialog } from "../plans/PlanDialog";
import { useNames, useSoleDataset, useVocabulary } from "../plans/useVocabulary";
import { WithinField } from "../plans/WithinField";
import {
  BLANK_STUDY,
  draftOf,
  formOf,
  isInPercent,
  opponentsOf,
  withDataset,
  withMetric,
  type Against,
  type StudyForm,
} from "./studyForm";

const OPPONENTS: Record<Against, string> = {
  own: "Its own baselines",
  system: "Another system",
  threshold: "A fixed value",
};

type Props = { study?: Study; amending?: boolean; onClose: () => void };

export function StudyDialog(props: Props) {
  const vocabulary = useVocabulary().data;
  return vocabulary && <Form {...props} vocabulary={vocabulary} />;
}

function Form({ study, amending = false, vocabulary, onClose }: Props & { vocabulary: Vocabulary }) {
  const planMetricOf = (metric?: Metric): PlanMetric | undefined =>
    vocabulary.plan_metrics.find((one) => one.metric === metric);
  const dataset = useSoleDataset();
  const [form, setForm] = useState(() => {
    if (study) return formOf(study, planMetricOf(study.metric));
    return withDataset(formOf(BLANK_STUDY, planMetricOf(BLANK_STUDY.metric)), dataset, vocabulary);
  });
  const edit = (change: Partial<StudyForm>) => setForm({ ...form, ...change });
  const { datasets, systems } = useNames(form.dataset);
  const planMetric = planMetricOf(form.metric);
  const unit = isInPercent(planMetric) ? ", %" : "";

  return (
    <PlanDialog
      name="study"
      title={amending ? `Amend ${form.id}` : "Register a study"}
      subtitle={
        amending
          ? "The result is then shown under both protocols."
          : "Say what would count as success before the evidence comes in."
      }
      action="Register"
      amending={amending}
      draft={draftOf(form, planMetric)}
      onClose={onClose}
    >
      <Prose
        label="Hypothesis"
        testId="study-hypothesis"
        first
        placeholder="What you expect to find, in your own words"
        value={form.hypothesis}
        onEdit={(hypothesis) => edit({ hypothesis })}
      />
      <Row>
        <Field label="Name" data-testid="study-id" disabled={amending} value={form.id} onEdit={(id) => edit({ id })} />
        <Suggested
          label="Dataset"
          testId="study-dataset"
          known={datasets}
          value={form.dataset}
          onEdit={(dataset) => setForm(withDataset(form, dataset, vocabulary))}
        />
        <Suggested
          label="System"
          testId="study-system"
          known={systems}
          value={form.system}
          onEdit={(system) => edit({ system })}
        />
      </Row>
      <MetricField
        label="Primary metric"
        testId="study"
        metric={form.metric}
        check={form.check}
        dataset={form.dataset}
        fits={({ primary }) => primary}
        onChange={(chosen) => setForm(withMetric(form, chosen, vocabulary.plan_metrics))}
      />
      <Row>
        <Choice
          label="It must beat"
          testId="study-against"
          value={form.against}
          options={opponentsOf(planMetric).map((one) => [one, OPPONENTS[one]] as const)}
          onChoose={(against: Against) => edit({ against })}
        />
        {form.against === "system" && (
          <Suggested
            label="System to beat"
            testId="study-baseline"
            known={systems.filter((one) => one !== form.system)}
            value={form.baseline ?? ""}
            onEdit={(baseline) => edit({ baseline })}
          />
        )}
        {form.against === "threshold" && (
          <Field
            label={`Value to beat${unit}`}
            data-testid="study-threshold"
            inputMode="decimal"
            value={form.threshold}
            onEdit={(threshold) => edit({ threshold })}
          />
        )}
      </Row>
      <Row>
        <Field
          label="Size, in scored rows"
          data-testid="study-size"
          inputMode="numeric"
          placeholder={planMetric?.sequential ? "Open-ended" : undefined}
          value={form.size}
          onEdit={(size) => edit({ size })}
        />
        <Field
          label={`Expected from${unit}`}
          data-testid="study-expected-low"
          inputMode="decimal"
          placeholder="Optional"
          value={form.expected_low}
          onEdit={(expected_low) => edit({ expected_low })}
        />
        <Field
          label={`Expected to${unit}`}
          data-testid="study-expected-high"
          inputMode="decimal"
          placeholder="Optional"
          value={form.expected_high}
          onEdit={(expected_high) => edit({ expected_high })}
        />
        <Field
          label="Cost cap"
          data-testid="study-cost-cap"
          inputMode="decimal"
          placeholder="None"
          value={form.cost_cap}
          onEdit={(cost_cap) => edit({ cost_cap })}
        />
      </Row>
      <LimitField testId="study-limit" value={form.limit} onChoose={(limit) => edit({ limit })} />
      <Part title="Population" />
      <Tick
        label="Start now, leaving out what is already in the record"
        testId="study-starts-now"
        value={form.starts_now}
        onEdit={(starts_now) => edit({ starts_now })}
      />
      <WithinField value={form.where} onChange={(where) => edit({ where })} />
      <Row>
        <Field
          label="First day"
          data-testid="study-from"
          placeholder="YYYY-MM-DD"
          value={form.from ?? ""}
          onEdit={(from) => edit({ from })}
        />
        <Field
          label="Last day"
          data-testid="study-to"
          placeholder="YYYY-MM-DD"
          value={form.to ?? ""}
          onEdit={(to) => edit({ to })}
        />
      </Row>
      {(planMetric?.source === "forecasts" || form.last_only) && (
        <Tick
          label="Count only the last forecast on each question"
          testId="study-last-only"
          value={form.last_only}
          onEdit={(last_only) => edit({ last_only })}
        />
      )}
    </PlanDialog>
  );
}
