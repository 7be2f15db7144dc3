import type { Filter, Grader } from "../bindings";
import { counted, grouped } from "../controls/words";
import { clientOnly, NO_FILTER } from "../filter/filter";

/** A grader's record is all of its verdicts, so nothing else may narrow it. */
export const NARROWING = ["client", "dataset", "check"];

export function narrowed(filter: Filter): Filter {
  return { ...NO_FILTER, conditions: filter.conditions.filter(({ dimension }) => NARROWING.includes(dimension)) };
}

/** The answers on one grader's check, within the client's scope. */
export function onCheck(filter: Filter, { dataset, check }: Pick<Grader, "dataset" | "check">): Filter {
  const own = [
    { dimension: "dataset", value: dataset },
    { dimension: "check", value: check },
  ];
  return { ...NO_FILTER, conditions: [...clientOnly(filter).conditions, ...own] };
}

export function keyOf({ dataset, check, by, grader, version }: Grader): string {
  return JSON.stringify([dataset, check, by, grader, version]);
}

/** Models first, then code, each by dataset. Within a group the order is kept. */
export function grouping<G extends Pick<Grader, "dataset" | "trust">>(graders: G[]): [string, G[]][] {
  const groups = new Map<string, G[]>();
  const isCode = (grader: G) => grader.trust === "code";
  for (const grader of [...graders.filter((one) => !isCode(one)), ...graders.filter(isCode)]) {
    const label = `${isCode(grader) ? "Code" : "Models"} · ${grader.dataset}`;
    groups.set(label, [...(groups.get(label) ?? []), grader]);
  }
  return [...groups];
}

/** Of the versions in use: an earlier one no longer decides anything. */
export function headline(graders: Pick<Grader, "trust" | "latest">[]): string {
  const models = graders.filter(({ trust, latest }) => latest && trust !== "code");
  if (models.length === 0) return "Every grader here is code.";
  const trusted = models.filter(({ trust }) => trust === "trusted").length;
  if (models.length === 1) return `The model grader is ${trusted === 1 ? "trusted" : "advisory"}.`;
  return `${grouped(trusted)} of ${counted(models.length, "model grader")} ${trusted === 1 ? "is" : "are"} trusted.`;
}
