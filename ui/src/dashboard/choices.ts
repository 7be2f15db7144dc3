import type { Depth, Dimension, Dimensions, Query, Versus, View } from "../bindings";

/** What was picked on one dashboard. Absent means not yet picked; a null `by` means no slices. */
export type Choices = { by?: string | null; along?: string; depth?: Depth; cost?: number | null; versus?: Versus };

const DIRECTION_SLICES = ["regime", "trend", "volatility", "month"];

export const PERIODS = ["day", "week", "month", "quarter", "year"];

export function dimensionsOf(view: View, dimensions: Dimensions | undefined): Dimension[] {
  return (view === "routing" ? dimensions?.runs : dimensions?.forecasts) ?? [];
}

/** A panel covers one system in one dataset, so neither can slice it. */
export function sliceable(dimensions: Dimension[]): Dimension[] {
  return dimensions.filter(({ name }) => name !== "system" && name !== "dataset");
}

/** Where the intervals chart draws the slices, the picker belongs on it. */
export function slicesOnChart(view: View, chart: string): boolean {
  return chart === "intervals" && (view === "direction" || view === "compare");
}

export function needsDimensions(view: View, choices: Choices): boolean {
  return view === "direction" || Boolean(choices.by) || choices.along !== undefined;
}

/** A pick that the filter has left without values gives way to the default, and returns with them. */
export function resolved(
  view: View,
  choices: Choices,
  dimensions: Dimension[],
): Omit<Query, "view" | "filter" | "focus"> {
  const present = (name: string | undefined) => dimensions.find((dimension) => dimension.name === name)?.name;
  const usual = view === "direction" ? DIRECTION_SLICES.find(present) : undefined;
  const by = choices.by === null ? undefined : (present(choices.by) ?? usual);
  return {
    by: by === undefined ? [] : [by],
    along: (view === "routing" ? present(choices.along) : choices.along) ?? null,
    depth: choices.depth ?? null,
    cost_bps: choices.cost ?? null,
    versus: choices.versus ?? null,
  };
}
