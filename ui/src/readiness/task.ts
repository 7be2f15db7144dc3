import type { Figure, Filter, Metric, RequirementResult, WayOut } from "../bindings";
import type { Asks } from "./DeclareDialog";

/** A result of which the policy asks nothing. */
export type Unasked = { dataset: string | null; metric: Metric };

/** What a person has begun from Readiness. All but the questions is a dialog. */
export type Task =
  | { name: "decide" | "order" | "questions" }
  | { name: "policy"; unasked?: Unasked }
  | { name: "declare"; dataset: string | null; asks: Asks }
  | { name: "gaps"; dataset: string }
  | { name: "review" | "fall"; dataset: string | null }
  | { name: "study"; figure: Figure; filter: Filter };

type Offer = { label: string; task: Task };
type Line = Pick<RequirementResult, "kind" | "way_out" | "dataset" | "figure" | "filter">;

/** The button for a requirement's way out. With no policy written, the two questions write one. */
export function offerOf({ kind, way_out, dataset, figure, filter }: Line, hasQuestions: boolean): Offer | null {
  if (way_out === null) return null;
  // The line that says that the policy asks nothing of a result has this kind, and that result as its figure.
  const unasked = kind === "complete" && figure ? { dataset, metric: figure.metric } : undefined;
  const offers: Record<WayOut, Offer | null> = {
    declare_evidence: { label: "Declare the evidence class…", task: { name: "declare", dataset, asks: "evidence" } },
    declare_cutoff: { label: "Declare the cutoff…", task: { name: "declare", dataset, asks: "cutoff" } },
    accept_gaps: dataset === null ? null : { label: "Accept the gaps…", task: { name: "gaps", dataset } },
    accept_fall: { label: "Accept the fall…", task: { name: "fall", dataset } },
    review: { label: "Review the model’s verdicts…", task: { name: "review", dataset } },
    write_policy: hasQuestions
      ? { label: "Say what is good enough", task: { name: "questions" } }
      : { label: "Amend the policy…", task: { name: "policy", unasked } },
    start_study: figure && { label: "Start a study…", task: { name: "study", figure, filter } },
  };
  return offers[way_out];
}

/** The button of each requirement. Where one remedy serves several, only the first has it. */
export function offersOf(requirements: Line[], hasQuestions: boolean): (Offer | null)[] {
  const offers = requirements.map((requirement) => offerOf(requirement, hasQuestions));
  const tasks = offers.map((offer) => JSON.stringify(offer?.task));
  return offers.map((offer, index) => (tasks.indexOf(JSON.stringify(offer?.task)) === index ? offer : null));
}
