import type { GoodEnough, PolicyAnswers } from "../bindings";
import { numberOf } from "../plans/draft";
import { percentProblem } from "../plans/percent";

export type Bar = "at_least" | "no_worse" | "strict";

/** The two questions as they stand. A blank `inUse` is no version. */
export type AnswersForm = { inUse: string; bar: Bar | null; percent: string };

/** The answers, or what they still need. */
export function readAnswers(system: string, form: AnswersForm): { answers: PolicyAnswers } | { need: string } {
  const answered = (good_enough: GoodEnough) => ({ answers: { system, in_use: form.inUse || null, good_enough } });
  if (form.bar === null) return { need: "Choose what is good enough." };
  if (form.bar === "strict") return answered("strict");
  if (form.bar === "no_worse") {
    return hasBaseline(system, form) ? answered("no_worse") : { need: "Choose another version as the one in use." };
  }
  const at_least = numberOf(form.percent, true);
  if (at_least === null) return { need: "Give the percentage." };
  const need = percentProblem(form.percent);
  return need === null ? answered({ at_least }) : { need };
}

/** Whether the bar that was chosen is above what the record shows, so that it would hold this version. */
export function isAboveShown({ good_enough }: PolicyAnswers, shown: number | null): boolean {
  return typeof good_enough === "object" && good_enough.at_least > (shown ?? 0);
}

export function hasBaseline(system: string, { inUse }: AnswersForm): boolean {
  return inUse !== "" && inUse !== system;
}
