import type { Trend } from "../bindings";

export const WIDTH = 140;
export const HEIGHT = 28;
const MARGIN = 2;

/** The points of the line before a fall and of the line since, which starts where the first ends. */
export function linesOf({ before, after }: Trend): [before: string, after: string] {
  const values = [...before, ...after];
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const points = values.map((value, place) => {
    const x = MARGIN + ((WIDTH - 2 * MARGIN) * place) / Math.max(1, values.length - 1);
    const y = MARGIN + (HEIGHT - 2 * MARGIN) * (high > low ? (high - value) / (high - low) : 0.5);
    return [x, y].map((place) => Math.round(place * 10) / 10).join();
  });
  return [points.slice(0, before.length).join(" "), points.slice(Math.max(0, before.length - 1)).join(" ")];
}
