import type { CheckResult, RunStatus } from "../bindings";

/** What a run looks like. Several statuses share "not_counted", since none of them is in a denominator. */
export type Look = "pass" | "fail" | "serious" | "error" | "unproven" | "missing" | "stale" | "not_counted";

/** In the order of the key. */
export const LOOKS: { look: Look; label: string; meaning: string }[] = [
  { look: "pass", label: "pass", meaning: "Every gate passed" },
  { look: "fail", label: "fail", meaning: "A gate failed" },
  { look: "serious", label: "serious fail", meaning: "It fails the run, whatever else passed" },
  { look: "error", label: "error", meaning: "It crashed or timed out" },
  { look: "unproven", label: "unproven", meaning: "A check that it needs has no verdict" },
  { look: "missing", label: "missing", meaning: "Planned, and absent" },
  { look: "stale", label: "stale", meaning: "Run under another configuration than its case assumes" },
  { look: "not_counted", label: "not counted", meaning: "Not applicable, unresolved or retracted" },
];

const STATUS_LABELS: Record<RunStatus, string> = {
  pass: "Passed",
  fail: "Failed",
  error: "Errored",
  unproven: "Unproven",
  missing: "Missing",
  stale: "Stale",
  unresolved: "Unresolved",
  not_applicable: "Not applicable",
  retracted: "Retracted",
};

export function lookOf(status: RunStatus | CheckResult, serious = false): Look {
  if (status === "fail" && serious) return "serious";
  return status === "retracted" || status === "not_applicable" || status === "unresolved" ? "not_counted" : status;
}

export function statusLabel(status: RunStatus | CheckResult, serious = false): string {
  return lookOf(status, serious) === "serious" ? "Serious failure" : STATUS_LABELS[status];
}
