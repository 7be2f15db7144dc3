import type { Boundary, Card, Stage, StagePlan } from "../bindings";
import { lacking, linesOf, NO_PLANS, orNull, type Draft } from "../plans/draft";

export const BOUNDARIES: Boundary[] = [
  "model",
  "compiler",
  "state",
  "memory",
  "action_schema",
  "policy",
  "execution",
  "regime",
];
export const STAGES: Stage[] = [
  "mandate",
  "action",
  "policy",
  "submission",
  "acknowledgement",
  "settlement",
  "reconciliation",
];

type Listed = "fixtures" | "seeds" | "traces";
export type CardForm = Omit<Required<Card>, Listed> & Record<Listed, string>;

export const BLANK_CARD: Required<Card> = {
  id: "",
  boundary: "model",
  change: "",
  dataset: "",
  baseline: "",
  candidate: "",
  baseline_regime: null,
  candidate_regime: null,
  fixtures: [],
  seeds: [],
  local: "run_pass_rate",
  local_check: null,
  downstream: "run_pass_rate",
  downstream_check: null,
  through: "reconciliation",
  stages: [],
  traces: [],
  limit: "replay",
};

export function wholeCard(card: Card): Required<Card> {
  return { ...BLANK_CARD, ...card };
}

export function formOf(given: Card): CardForm {
  const card = wholeCard(given);
  return { ...card, fixtures: card.fixtures.join("\n"), seeds: card.seeds.join("\n"), traces: card.traces.join("\n") };
}

/** The others keep their order, so that an amendment shows only what was changed. */
export function withStage(stages: StagePlan[], plan: StagePlan): StagePlan[] {
  if (!plan.check && !plan.evidence) return stages.filter(({ stage }) => stage !== plan.stage);
  const isListed = stages.some(({ stage }) => stage === plan.stage);
  return isListed ? stages.map((one) => (one.stage === plan.stage ? plan : one)) : [...stages, plan];
}

export function draftOf(form: CardForm): Draft {
  const regime = (name: string | null) => (form.boundary === "regime" ? orNull(name) : null);
  const card: Card = {
    ...form,
    id: form.id.trim(),
    dataset: form.dataset.trim(),
    baseline: form.baseline.trim(),
    candidate: form.candidate.trim(),
    baseline_regime: regime(form.baseline_regime),
    candidate_regime: regime(form.candidate_regime),
    fixtures: linesOf(form.fixtures),
    seeds: linesOf(form.seeds),
    traces: linesOf(form.traces),
  };
  const lacks = lacking([
    ["the change", form.change],
    ["a name", form.id],
    ["a dataset", form.dataset],
    ["a baseline", form.baseline],
    ["a candidate", form.candidate],
  ]);
  return lacks ?? { plans: { ...NO_PLANS, cards: [card] } };
}
