import type { Figure, Measure } from "../bindings";
import { hasRows } from "./basis";

const OF_FORECASTS = [
  "call",
  "coverage",
  "always",
  "event",
  "call_beyond",
  "trade",
  "inside",
  "quantiles",
  "below",
  "estimated",
  "outcomes",
  "happened",
  "ranked",
];

function nameOf(measure: Measure): string {
  return typeof measure === "string" ? measure : (Object.keys(measure)[0] ?? "");
}

export function isOfForecasts(figure: { rows: { measure: Measure } }): boolean {
  return OF_FORECASTS.includes(nameOf(figure.rows.measure));
}

/** Only a forecast has an outcome to come before, and with no scored row there is no timing to tell. */
export function isTimed(figure: Pick<Figure, "basis" | "n"> & { rows: { measure: Measure } }): boolean {
  return hasRows(figure) && figure.n > 0 && isOfForecasts(figure);
}
