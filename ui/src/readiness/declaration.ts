import type { DeclareRequest, EvidenceClass } from "../bindings";

export type DeclareForm = {
  evidence: EvidenceClass | null;
  was: EvidenceClass | null;
  cutoff: "day" | "none" | null;
  day: string;
  reason: string;
};

export const BLANK_DECLARATION: DeclareForm = { evidence: null, was: null, cutoff: null, day: "", reason: "" };

/** Unstated rows are the ones to change, where there are any. Otherwise, among several classes, a person must say. */
export function needsWas(classes: EvidenceClass[]): boolean {
  return classes.length > 1 && !classes.includes("unstated");
}

type Declared = Omit<DeclareRequest, "system" | "dataset">;

/** What is declared, or what the form still needs. `classes` are those that the rows have now. */
export function readDeclaration(
  form: DeclareForm,
  classes: EvidenceClass[],
): { declared: Declared } | { need: string } {
  const { evidence, was, cutoff } = form;
  const day = form.day.trim();
  const reason = form.reason.trim();
  if (evidence === null && cutoff === null) return { need: "Choose an answer." };
  if (evidence !== null && was === null && needsWas(classes)) return { need: "Choose which rows change." };
  if (cutoff === "day" && !/^\d{4}-\d\d-\d\d$/.test(day)) return { need: "Give the day as YYYY-MM-DD." };
  if (reason === "") return { need: "Say how you know." };
  return { declared: { evidence, was, knowledge_cutoff: cutoff === "day" ? day : cutoff, reason } };
}
