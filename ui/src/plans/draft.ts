import type { EvidenceClass, Plans } from "../bindings";
import { listed } from "../controls/words";

export const NO_PLANS: Plans = { studies: [], cards: [], failures: [], rulings: [], policies: [], decisions: [] };

/** Weakest first. */
export const STATED_CLASSES: EvidenceClass[] = ["synthetic", "fixture", "replay", "paper", "shadow", "live"];
export const EVIDENCE_CLASSES: EvidenceClass[] = ["unstated", ...STATED_CLASSES];

/** A form's plans, or what it lacks before they can be tried. */
export type Draft = { plans: Plans } | { lacks: string };

/** `needed` pairs the words for a field with what it holds. */
export function lacking(needed: [words: string, value: string | null][]): Draft | null {
  const blank = needed.filter(([, value]) => !value?.trim()).map(([words]) => words);
  return blank.length > 0 ? { lacks: `It still needs ${listed(blank)}.` } : null;
}

export function orNull(text: string | null): string | null {
  return text?.trim() || null;
}

export function linesOf(text: string): string[] {
  return text
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);
}

/** Null for a blank, and NaN for what is not a number. */
export function numberOf(text: string, percent = false): number | null {
  const digits = (percent ? text.replace(/%\s*$/, "") : text).trim();
  if (digits === "") return null;
  if (!/^-?(\d+\.?\d*|\.\d+)(e-?\d{1,2})?$/.test(digits)) return NaN;
  return percent ? shifted(Number(digits), -2) : Number(digits);
}

const LARGEST_COUNT = 2 ** 32 - 1;

export function countOf(text: string): number | null {
  const digits = text.trim();
  if (digits === "") return null;
  return /^\d+$/.test(digits) && Number(digits) <= LARGEST_COUNT ? Number(digits) : NaN;
}

export function textOf(value: number | null | undefined, percent = false): string {
  if (value === null || value === undefined) return "";
  if (!percent) return String(value);
  // Without its sign, a percentage this small would be refused as a likely share.
  const sign = value > 0 && value <= 0.01 ? "%" : "";
  return `${shifted(value, 2)}${sign}`;
}

/** Moves the decimal point, since multiplying would show 0.57 as 56.99999999999999%. */
function shifted(value: number, places: number): number {
  const [digits, exponent = "0"] = String(value).split("e");
  return Number(`${digits}e${Number(exponent) + places}`);
}
