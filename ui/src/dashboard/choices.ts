import type { Depth, Dimension, Filter, PanelView, Query, SystemId, Versus, View } from "../bindings";

/** What was picked on one dashboard. Absent means not yet picked; a null `by` means no slices. */
export type Choices = { by?: string | null; along?: string; depth?: Depth; cost?: number | null; versus?: Versus };

export const PERIODS = ["day", "week", "month", "quarter", "year"];

/** The table whose dimensions a panel can be sliced by. */
export type Source = "forecasts" | "runs" | "trials" | "reported";

/** With no panel yet, the view's usual one. */
export function sourceOf(view: View, panel: Pick<PanelView, "id" | "versus"> | null): Source {
  if (view === "reported" || panel?.id.reported) return "reported";
  const subject = panel?.versus?.on ?? view;
  if (subject === "runs") return "trials";
  return subject === "routing" ? "runs" : "forecasts";
}

/** A panel covers one system in one dataset, so neither can slice it. Nor can what happened, or a time to the second. */
export function sliceable(dimensions: Dimension[]): Dimension[] {
  return dimensions.filter(
    ({ name, kind, hindsight }) => name !== "system" && name !== "dataset" && !hindsight && kind !== "time",
  );
}

/** Where the intervals chart draws the slices, the picker belongs on it. In a comparison of routing it draws skills. */
export function slicesOnChart(view: View, chart: string, paired: boolean): boolean {
  return chart === "intervals" && !paired && (view === "direction" || view === "compare");
}

export function needsDimensions(choices: Choices): boolean {
  return Boolean(choices.by) || choices.along !== undefined;
}

/** A pick that the filter has left without values gives way to the default, and returns with them. */
export function resolved(
  view: View,
  choices: Choices,
  dimensions: Dimension[],
  usual: string | null,
): Omit<Query, "view" | "filter" | "focus"> {
  const present = (name: string | undefined) => dimensions.find((dimension) => dimension.name === name)?.name;
  const by = choices.by === null ? null : (present(choices.by) ?? usual);
  return {
    by: by === null ? [] : [by],
    along: (view === "routing" || view === "runs" ? present(choices.along) : choices.along) ?? null,
    depth: choices.depth ?? null,
    cost_bps: choices.cost ?? null,
    versus: choices.versus ?? null,
  };
}

/** A view with nothing picked. */
export function defaultQuery(view: View, filter: Filter, focus: SystemId | null = null): Query {
  return { view, filter, focus, by: [], along: null, depth: null, cost_bps: null, versus: null };
}
