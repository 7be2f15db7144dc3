import { numberOf, textOf } from "./draft";

/**
 * Why a percentage cannot be taken as typed, or null. A bare 0.8 may be a share or a percentage, so it needs its sign.
 * A bare 1 is as doubtful, except as a margin: nobody means a margin of 100 points.
 */
export function percentProblem(text: string, kind: "level" | "margin" = "level"): string | null {
  const share = numberOf(text, true);
  if (share === null || Number.isNaN(share)) return "Give a number.";
  if (share < 0 || share > 1) return "Give a number from 0 to 100.";
  const bare = numberOf(text);
  if (bare === null || Number.isNaN(bare) || bare === 0 || bare > 1) return null;
  if (bare === 1 && kind === "margin") return null;
  const whole = textOf(bare, true).replace("%", "");
  return `${bare} could mean ${whole}% or ${bare}%. Type ${whole}% or ${bare}%, with the sign.`;
}
