import { useState } from "react";

import type { Boundary, Card, EvidenceClass, Stage, StagePlan } from "../bindings";
import { Disclosure } from "../controls/Disclosure";
import { Field } from "../controls/Field";
import { capitalised, spaced } from "../controls/words";
import { STATED_CLASSES } from "../plans/draft";
import { Choice, Prose, Row, Suggested } from "../plans/fields";
import { MetricField } from "../plans/MetricField";
import { LimitField } from "../plans/LimitField";
import { PlanDialog } from "../plans/PlanDialog";
import { useNames, useSoleDataset } from "../plans/useVocabulary";
import { BLANK_CARD, BOUNDARIES, draftOf, formOf, STAGES, withStage, type CardForm } from "./cardForm";

function worded<T extends string>(names: T[]) {
  return names.map((name) => [name, capitalised(spaced(name))] as const);
}

/** With a `card`, it amends that one. */
export function CardDialog({ card, onClose }: { card?: Card; onClose: () => void }) {
  const dataset = useSoleDataset();
  const [form, setForm] = useState(() => formOf(card ?? { ...BLANK_CARD, dataset }));
  const edit = (change: Partial<CardForm>) => setForm({ ...form, ...change });
  const { datasets, systems, checks } = useNames(form.dataset);
  const amending = card !== undefined;

  return (
    <PlanDialog
      name="card"
      title={amending ? `Amend ${form.id}` : "Register a transfer card"}
      subtitle="Name one change. Backsight compares the two systems’ components itself."
      action="Register"
      amending={amending}
      draft={draftOf(form)}
      onClose={onClose}
    >
      <Prose
        label="The one change"
        testId="card-change"
        first
        value={form.change}
        onEdit={(change) => edit({ change })}
      />
      <Row>
        <Field label="Name" data-testid="card-id" disabled={amending} value={form.id} onEdit={(id) => edit({ id })} />
        <Choice
          label="Boundary"
          testId="card-boundary"
          options={worded(BOUNDARIES)}
          value={form.boundary}
          onChoose={(boundary: Boundary) => edit({ boundary })}
        />
        <Suggested
          label="Dataset"
          testId="card-dataset"
          known={datasets}
          value={form.dataset}
          onEdit={(dataset) => edit({ dataset })}
        />
      </Row>
      <Row>
        <Suggested
          label="Baseline system"
          testId="card-baseline"
          known={systems}
          value={form.baseline}
          onEdit={(baseline) => edit({ baseline })}
        />
        <Suggested
          label="Candidate system"
          testId="card-candidate"
          known={systems}
          value={form.candidate}
          onEdit={(candidate) => edit({ candidate })}
        />
      </Row>
      {form.boundary === "regime" && (
        <Row>
          <Field
            label="Baseline’s regime"
            data-testid="card-baseline-regime"
            value={form.baseline_regime ?? ""}
            onEdit={(baseline_regime) => edit({ baseline_regime })}
          />
          <Field
            label="Candidate’s regime"
            data-testid="card-candidate-regime"
            value={form.candidate_regime ?? ""}
            onEdit={(candidate_regime) => edit({ candidate_regime })}
          />
        </Row>
      )}
      <MetricField
        label="Local measure, at the boundary"
        testId="card-local"
        metric={form.local}
        check={form.local_check}
        dataset={form.dataset}
        fits={({ paired }) => paired}
        onChange={({ metric, check }) => edit({ local: metric, local_check: check })}
      />
      <MetricField
        label="Downstream measure"
        testId="card-downstream"
        metric={form.downstream}
        check={form.downstream_check}
        dataset={form.dataset}
        fits={({ paired }) => paired}
        onChange={({ metric, check }) => edit({ downstream: metric, downstream_check: check })}
      />
      <Row>
        <Choice
          label="Last stage that the claim needs"
          testId="card-through"
          options={worded(STAGES)}
          value={form.through}
          onChoose={(through: Stage) => edit({ through })}
        />
        <LimitField testId="card-limit" value={form.limit} onChoose={(limit) => edit({ limit })} />
      </Row>
      <Disclosure label="Shared fixtures, seeds and traces" testId="card-shared">
        <Row>
          <Prose
            label="Cases or questions, one a line"
            testId="card-fixtures"
            rows={3}
            placeholder="All that either side has"
            value={form.fixtures}
            onEdit={(fixtures) => edit({ fixtures })}
          />
          <Prose
            label="Seeds, one a line"
            testId="card-seeds"
            rows={3}
            placeholder="Any"
            value={form.seeds}
            onEdit={(seeds) => edit({ seeds })}
          />
        </Row>
        <Prose
          label="SHA-256 hashes of traces that must be there, one a line"
          testId="card-trace-hashes"
          value={form.traces}
          onEdit={(traces) => edit({ traces })}
        />
      </Disclosure>
      <Disclosure label="The check and the evidence of each stage" testId="card-stages">
        {STAGES.map((stage) => (
          <StageFields
            key={stage}
            plan={form.stages.find((one) => one.stage === stage) ?? { stage, check: null, evidence: null }}
            checks={checks}
            onEdit={(plan) => edit({ stages: withStage(form.stages, plan) })}
          />
        ))}
      </Disclosure>
    </PlanDialog>
  );
}

function StageFields({
  plan,
  checks,
  onEdit,
}: {
  plan: StagePlan;
  checks: string[];
  onEdit: (plan: StagePlan) => void;
}) {
  const name = capitalised(plan.stage);
  return (
    <Row>
      <Suggested
        label={`${name} check`}
        testId={`card-${plan.stage}-check`}
        known={checks}
        placeholder={plan.stage}
        value={plan.check ?? ""}
        onEdit={(check) => onEdit({ ...plan, check: check || null })}
      />
      <Choice
        label={`${name} evidence`}
        testId={`card-${plan.stage}-evidence`}
        none="As its runs"
        options={worded(STATED_CLASSES)}
        value={plan.evidence ?? ""}
        onChoose={(evidence: EvidenceClass | "") => onEdit({ ...plan, evidence: evidence || null })}
      />
    </Row>
  );
}
