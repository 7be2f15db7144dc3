import { useState } from "react";

import type { EvidenceClass, Maturity, Metric, RuleKind, Timing, Vocabulary } from "../bindings";
import { Field } from "../controls/Field";
import { Icon } from "../controls/Icon";
import { Select } from "../controls/Select";
import { isDuration } from "../figure/metrics";
import { classOption } from "../plans/ClassField";
import { EVIDENCE_CLASSES } from "../plans/draft";
import { Choice, Row, Suggested } from "../plans/fields";
import { WithinField } from "../plans/WithinField";
import { amountField, amountProblem, fits, isPercent, needs, takes, type AmountField, type RuleDraft } from "./draft";
import { RULE_WORDS } from "./kinds";

const TIMINGS: [Timing, string][] = [
  ["declared", "Declared: the file’s own times show it"],
  ["witnessed", "Witnessed: the record had them beforehand"],
];

type Props = { rule: RuleDraft; vocabulary: Vocabulary; onEdit: (change: Partial<RuleDraft>) => void };
type LineProps = Props & { number: number; isChecked: boolean; takesFocus: boolean; onRemove: () => void };

export function RuleFields({ number, isChecked, takesFocus, onRemove, ...props }: LineProps) {
  const { rule, vocabulary, onEdit } = props;
  const { kind } = rule;
  const [isNarrowed, setNarrowed] = useState(
    rule.dataset !== null || rule.last !== null || Object.keys(rule.within).length > 0,
  );
  const has = (field: string) => takes(kind, field, vocabulary);
  const problem = isChecked ? amountProblem(rule, vocabulary) : null;
  const hasAmount = amountField(rule, vocabulary) !== null;

  return (
    <li className="rule" data-testid="rule" data-kind={kind}>
      <div className="cluster" role="group" aria-label={`Requirement ${number}`}>
        <h4>
          <span className="muted">{number}</span> {RULE_WORDS[kind]}
        </h4>
        {has("dataset") && !isNarrowed && (
          <button type="button" className="link small" data-testid="rule-narrow" onClick={() => setNarrowed(true)}>
            Narrow…
          </button>
        )}
        <Select
          aria-label="Maturity"
          data-testid="rule-maturity"
          disabled={kind === "complete"}
          value={rule.maturity}
          onChoose={(maturity) => onEdit({ maturity: maturity as Maturity })}
        >
          <option value="gate">Gate: blocks</option>
          <option value="diagnostic">Diagnostic</option>
          <option value="experimental">Experimental</option>
        </Select>
        <button
          type="button"
          className="icon-button"
          aria-label={`Remove requirement ${number}`}
          data-testid="rule-remove"
          disabled={kind === "complete"}
          onClick={onRemove}
        >
          <Icon name="close" />
        </button>
      </div>
      {(has("metric") || hasAmount) && (
        <Row>
          {has("metric") && <MetricFields {...props} />}
          {hasAmount && <Amount {...props} isInvalid={problem !== null} takesFocus={takesFocus} />}
        </Row>
      )}
      {problem && (
        <p className="field-problem" role="alert">
          {problem}
        </p>
      )}
      {has("evidence") && (
        <Choice
          label="At least"
          testId="rule-evidence"
          value={rule.evidence ?? ""}
          options={EVIDENCE_CLASSES.map(classOption)}
          onChoose={(evidence: EvidenceClass) => onEdit({ evidence })}
        />
      )}
      {has("timing") && (
        <Choice
          label="At least"
          testId="rule-timing"
          value={rule.timing ?? ""}
          options={TIMINGS}
          onChoose={(timing: Timing) => onEdit({ timing })}
        />
      )}
      {isNarrowed && (
        <Choice
          label="In the dataset"
          testId="rule-dataset"
          none="Each that it can apply to"
          value={rule.dataset ?? ""}
          options={vocabulary.datasets.map(({ dataset }) => dataset)}
          onChoose={(dataset) => onEdit({ dataset: dataset || null })}
        />
      )}
      {isNarrowed && has("last_days") && <Latest {...props} />}
      {isNarrowed && has("where") && <WithinField value={rule.within} onChange={(within) => onEdit({ within })} />}
    </li>
  );
}

function Latest({ rule: { last }, onEdit }: Props) {
  const days = last === "round" ? undefined : last?.days;
  return (
    <Row>
      <Choice<"" | "days" | "round">
        label="Looking at"
        testId="rule-last"
        none="The whole record"
        value={last === null ? "" : last === "round" ? last : "days"}
        options={[
          ["days", "The last days"],
          ["round", "The last round"],
        ]}
        onChoose={(chosen) => onEdit({ last: chosen === "days" ? { days: "14" } : chosen || null })}
      />
      {days !== undefined && (
        <Field
          label="How many days"
          data-testid="rule-days"
          inputMode="numeric"
          value={days}
          onEdit={(typed) => onEdit({ last: { days: typed } })}
        />
      )}
    </Row>
  );
}

const DEFAULT_METRICS: Partial<Record<RuleKind, string>> = { latency: "The 95th percentile, by default", study: "Any" };

function MetricFields({ rule, vocabulary, onEdit }: Props) {
  const { kind, metric } = rule;
  const isOfCheck = (one: Metric | null) =>
    vocabulary.plan_metrics.some((planMetric) => planMetric.metric === one && planMetric.of_check);
  const choose = (chosen: Metric | "") => {
    const next = chosen || null;
    // 80 as a percentage must not become 80 as a score.
    const isSameUnit = isPercent(rule) === isPercent({ kind, metric: next });
    const amount = isSameUnit || (metric === null && kind === "threshold") ? rule.amount : "";
    onEdit({ metric: next, check: isOfCheck(next) ? rule.check : null, amount });
  };
  const byDefault = DEFAULT_METRICS[kind] ?? "Each dataset’s leading metric";
  return (
    <>
      <Choice<Metric | "">
        label="Metric"
        testId="rule-metric"
        none={needs(kind, "metric", vocabulary) ? undefined : byDefault}
        value={metric ?? ""}
        options={vocabulary.plan_metrics
          .filter((planMetric) => fits(kind, planMetric))
          .map((planMetric) => [planMetric.metric, planMetric.label] as const)}
        onChoose={choose}
      />
      {isOfCheck(metric) && (
        <Suggested
          label="Check"
          testId="rule-check"
          known={[...new Set(vocabulary.datasets.flatMap(({ checks }) => checks))]}
          value={rule.check ?? ""}
          onEdit={(check) => onEdit({ check: check || null })}
        />
      )}
      {kind === "threshold" && metric === "mean_score" && (
        <Choice
          label="Better is"
          testId="rule-direction"
          value={rule.isCeiling ? "Lower" : "Higher"}
          options={["Higher", "Lower"]}
          onChoose={(way) => onEdit({ isCeiling: way === "Lower" })}
        />
      )}
    </>
  );
}

const AMOUNT_WORDS = {
  at_least: "At least",
  at_most: "At most",
  margin: "Margin",
  size: "At least (repeats of a case, and forecasts that move together, count once)",
};

function unitOf(rule: RuleDraft, field: AmountField): string {
  if (isPercent(rule)) return field === "margin" ? ", in percentage points" : ", in percent";
  if (rule.kind === "latency" || (rule.metric !== null && isDuration(rule.metric))) return ", in milliseconds";
  return rule.kind === "cost" ? ", for a run" : "";
}

type AmountProps = Props & { isInvalid: boolean; takesFocus: boolean };

function Amount({ rule, vocabulary, isInvalid, takesFocus, onEdit }: AmountProps) {
  const field = amountField(rule, vocabulary) ?? "at_least";

  return (
    <Field
      label={AMOUNT_WORDS[field] + unitOf(rule, field)}
      data-testid="rule-amount"
      // The form mounts with its dialog, or after it while the vocabulary loads.
      data-autofocus={takesFocus || undefined}
      autoFocus={takesFocus}
      inputMode="decimal"
      aria-invalid={isInvalid}
      value={rule.amount}
      onEdit={(amount) => onEdit({ amount })}
    />
  );
}
