import type { Failure } from "../bindings";

/** "atlas-v2, case stale-quote, trial 2" */
export function seenIn({ system, case: name, trial, question }: Failure): string {
  const parts = [system, name && `case ${name}`, trial && `trial ${trial}`, question && `question ${question}`];
  return parts.filter(Boolean).join(", ");
}
