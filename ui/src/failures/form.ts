import type { Failure } from "../bindings";
import { lacking, NO_PLANS, orNull, type Draft } from "../plans/draft";

export type FailureForm = Required<Failure>;

export const BLANK_FAILURE: FailureForm = {
  id: "",
  words: "",
  serious: false,
  dataset: "",
  system: "",
  case: null,
  trial: null,
  question: null,
  behaviour: null,
  guard: null,
  suite: null,
};

/** "atlas-v2, case stale-quote, trial 2" */
export function seenIn({ system, case: name, trial, question }: Failure): string {
  const parts = [system, name && `case ${name}`, trial && `trial ${trial}`, question && `question ${question}`];
  return parts.filter(Boolean).join(", ");
}

export function draftOf(form: FailureForm): Draft {
  const failure: Failure = {
    ...form,
    id: form.id.trim(),
    words: form.words.trim(),
    dataset: form.dataset.trim(),
    system: form.system.trim(),
    case: orNull(form.case),
    behaviour: orNull(form.behaviour),
    guard: orNull(form.guard),
    suite: orNull(form.suite),
  };
  const lacks = lacking([
    ["what happened", form.words],
    ["a name", form.id],
    ["a dataset", form.dataset],
    ["a system", form.system],
  ]);
  return lacks ?? { plans: { ...NO_PLANS, failures: [failure] } };
}
