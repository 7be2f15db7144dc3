import type { CheckMaturity, Maturity, Ruling } from "../bindings";
import { counted, grouped } from "../controls/words";
import { countOf, lacking, NO_PLANS, textOf, type Draft } from "../plans/draft";

/** Most trusted first. */
export const MATURITIES: Maturity[] = ["gate", "diagnostic", "experimental"];

export type RulingForm = { to: Maturity | ""; reason: string } & Record<
  "runs" | "days" | "models" | "false_positives",
  string
>;

/** It starts from the last criterion, since that is what the check was waiting to meet. */
export function formOf({ rulings }: Pick<CheckMaturity, "rulings">): RulingForm {
  const last = rulings.at(-1)?.ruling;
  return {
    to: "",
    reason: "",
    runs: textOf(last?.runs),
    days: textOf(last?.days),
    models: textOf(last?.models),
    false_positives: textOf(last?.false_positives),
  };
}

export function isDemotion(from: Maturity, to: Maturity | ""): boolean {
  return to !== "" && MATURITIES.indexOf(to) > MATURITIES.indexOf(from);
}

export function moveLabel(from: Maturity, to: Maturity): string {
  return `${isDemotion(from, to) ? "Demote" : "Promote"} to ${to}`;
}

/** Null until it holds a criterion that can fail, which only a demotion can do without. */
export function rulingOf(
  { dataset, check, maturity }: Pick<CheckMaturity, "dataset" | "check" | "maturity">,
  form: RulingForm,
): Ruling | null {
  const least = { runs: countOf(form.runs), days: countOf(form.days), models: countOf(form.models) };
  const false_positives = countOf(form.false_positives);
  if ([...Object.values(least), false_positives].some(Number.isNaN)) return null;
  if (!Object.values(least).some(Boolean) && false_positives === null && !isDemotion(maturity, form.to)) return null;
  return { dataset, check, to: form.to || null, reason: form.reason.trim(), ...least, false_positives };
}

export function draftOf(ruling: Ruling | null): Draft {
  if (!ruling) return { lacks: "It needs a criterion that can fail, in whole numbers." };
  return lacking([["a reason", ruling.reason ?? null]]) ?? { plans: { ...NO_PLANS, rulings: [ruling] } };
}

export function headline(checks: Pick<CheckMaturity, "maturity">[]): string {
  const gates = checks.filter(({ maturity }) => maturity === "gate").length;
  return `${grouped(gates)} of ${counted(checks.length, "check")} ${gates === 1 ? "is a gate" : "are gates"}.`;
}

/** What somebody has ruled on comes first, among the datasets and within each. */
export function byDataset<T extends Pick<CheckMaturity, "dataset" | "rulings">>(checks: T[]): [string, T[]][] {
  const ordered = checks.toSorted((a, b) => Math.sign(b.rulings.length) - Math.sign(a.rulings.length));
  const datasets = [...new Set(ordered.map(({ dataset }) => dataset))];
  return datasets.map((dataset) => [dataset, ordered.filter((check) => check.dataset === dataset)]);
}
