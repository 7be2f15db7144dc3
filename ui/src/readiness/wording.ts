import type { Candidate, Choice, Readiness } from "../bindings";

export type Look = "ship" | "failed" | "lacking";

export function lookOf({ recommendation, lacks_evidence }: Pick<Readiness, "recommendation" | "lacks_evidence">): Look {
  if (recommendation === "ship") return "ship";
  return lacks_evidence ? "lacking" : "failed";
}

export const DECIDED: Record<Choice, string> = { ship: "Shipped", hold: "Held" };

/** The version in use was shipped too, so it takes only the one mark, unless it has been held since. */
export function marksOf({ shipped, decided }: Candidate): string[] {
  const isImplied = shipped && decided === "ship";
  return [...(shipped ? ["In use"] : []), ...(decided && !isImplied ? [DECIDED[decided]] : [])];
}

/** In the order given, under the policy that governs each. */
export function byPolicy(candidates: Candidate[]): [string | null, Candidate[]][] {
  const policies = [...new Set(candidates.map(({ policy }) => policy))];
  return policies.map((policy) => [policy, candidates.filter((candidate) => candidate.policy === policy)]);
}

/** Only a version with rows in one of the same datasets can be paired with the candidate. */
export function baselinesFor(candidate: Candidate, candidates: Candidate[]): string[] {
  return candidates
    .filter((other) => other !== candidate && other.datasets.some((dataset) => candidate.datasets.includes(dataset)))
    .map(({ system }) => system);
}
