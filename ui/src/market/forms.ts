import type { ConvictionLevel, RegimeKind, RegimeRequest } from "../bindings";
import { percentProblem } from "../plans/percent";

const DECIMAL = /^-?(\d+\.?\d*|\.\d+)$/;
const GROUPED = /^-?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/;

/** The regime form as typed. A blank series is each call's own subject. */
export type RegimeDraft = {
  kind: RegimeKind;
  name: string;
  series: string;
  window: string;
  band: string;
  levels: string;
};

export const NEW_REGIME: RegimeDraft = { kind: "trend", name: "", series: "", window: "20", band: "2", levels: "" };

/** Only the fields that the kind uses are read, since the others are out of sight. */
export function parseRegime(draft: RegimeDraft): RegimeRequest | { problem: string } {
  const { kind } = draft;
  const request: RegimeRequest = {
    kind,
    name: draft.name.trim() || null,
    series: draft.series || null,
    window: null,
    band_percent: null,
    levels: [],
  };

  if (kind === "threshold") {
    if (request.series === null) return { problem: "A threshold needs a series, such as VIX." };
    // "4,500" is one level, and "20,30" two.
    const levels = draft.levels
      .split(/[\s;]+|,(?=\s|$)/)
      .flatMap((part) => (GROUPED.test(part) ? part.replaceAll(",", "") : part.split(",")))
      .filter(Boolean);
    if (levels.length === 0 || !levels.every((level) => DECIMAL.test(level)))
      return { problem: "Levels are numbers, such as 20, 30." };
    return { ...request, levels: [...new Set(levels.map(Number))].sort((one, other) => one - other) };
  }

  const sessions = draft.window.trim() || NEW_REGIME.window;
  if (!/^[1-9]\d{0,3}$/.test(sessions)) return { problem: "The window is a whole number of sessions, such as 20." };
  if (kind === "volatility") return { ...request, window: Number(sessions) };

  const band = draft.band.trim() || NEW_REGIME.band;
  const problem = percentProblem(band, "margin");
  if (problem) return { problem: `The band is a percentage. ${problem}` };
  return { ...request, window: Number(sessions), band_percent: Number.parseFloat(band) };
}

export function withLevel(levels: ConvictionLevel[], level: ConvictionLevel): ConvictionLevel[] {
  return [...levels.filter(({ name }) => name.toLowerCase() !== level.name.toLowerCase()), level];
}
