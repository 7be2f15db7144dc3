import type { Filter, Inequality, Sign } from "../bindings";
import { dayInWords } from "./days";
import { filteredDimensions, valuesOf } from "./filter";

export const SIGN_WORDS: Record<Sign, string> = {
  ">=": "at least",
  "<=": "at most",
  "!=": "not",
  ">": "over",
  "<": "under",
};

/** "over 25" */
export function boundInWords({ sign, value }: Inequality): string {
  return `${SIGN_WORDS[sign]} ${value}`;
}

/** "system is a or b; from 2024-01-01", or null for no filter. */
export function filterInWords(filter: Filter): string | null {
  const made = filter.date === "made" ? "made " : "";
  const parts = [
    ...filteredDimensions(filter).map((name) => `${name} is ${valuesOf(filter, name).join(" or ")}`),
    ...(filter.inequalities ?? []).map((one) => `${one.dimension} is ${boundInWords(one)}`),
    filter.from && `${made}from ${dayInWords(filter.from)}`,
    filter.to && `${made}to ${dayInWords(filter.to)}`,
    filter.last_only && "each question’s last forecast",
  ];
  return parts.filter(Boolean).join("; ") || null;
}
