import type { Figure, Filter, RequirementResult, WayOut } from "../bindings";
import type { Asks } from "./DeclareDialog";

/** What a person has begun from Readiness. All but the questions is a dialog. */
export type Task =
  | { name: "decide" | "policy" | "order" | "questions" }
  | { name: "declare"; dataset: string | null; asks: Asks }
  | { name: "gaps"; dataset: string }
  | { name: "review"; dataset: string | null }
  | { name: "study"; figure: Figure; filter: Filter };

type Offer = { label: string; task: Task };

/** The button for a requirement's way out. With no policy written, the two questions write one. */
export function offerOf(
  { way_out, dataset, figure, filter }: Pick<RequirementResult, "way_out" | "dataset" | "figure" | "filter">,
  hasQuestions: boolean,
): Offer | null {
  if (way_out === null) return null;
  const offers: Record<WayOut, Offer | null> = {
    declare_evidence: { label: "Declare the evidence class…", task: { name: "declare", dataset, asks: "evidence" } },
    declare_cutoff: { label: "Declare the cutoff…", task: { name: "declare", dataset, asks: "cutoff" } },
    accept_gaps: dataset === null ? null : { label: "Accept the gaps…", task: { name: "gaps", dataset } },
    review: { label: "Review the model’s verdicts…", task: { name: "review", dataset } },
    write_policy: hasQuestions
      ? { label: "Say what is good enough", task: { name: "questions" } }
      : { label: "Amend the policy…", task: { name: "policy" } },
    start_study: figure && { label: "Start a study…", task: { name: "study", figure, filter } },
  };
  return offers[way_out];
}
