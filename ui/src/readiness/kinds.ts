import type { RuleKind } from "../bindings";

/** Each kind of requirement in plain words, in the order that the form offers them. */
export const RULE_WORDS: Record<RuleKind, string> = {
  complete: "No run is missing or unproven",
  no_fall: "It has not fallen of late",
  floor: "Every run clears the floor",
  gates: "Every run passes the checks that are gates",
  no_serious_failure: "No serious failure is open",
  profiles: "Every client’s profile is met",
  threshold: "A metric’s interval clears a threshold",
  non_inferior: "No worse than the version in use",
  no_regression: "Not shown to be worse than the version in use",
  edge: "A metric beats its baselines",
  size: "Enough separate cases or questions have results",
  evidence: "The evidence is of a high enough class",
  timing: "Forecasts are shown to precede their outcomes",
  knowledge_cutoff: "A replay states its model’s knowledge cutoff",
  study: "A registered study supports it",
  cost: "The mean cost is within a limit",
  latency: "Latency is within a limit",
};
