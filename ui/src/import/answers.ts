import type { ImportOption, ImportQuestion } from "../bindings";

export const COMPARISONS = { ">": "above", ">=": "at least", "<": "below", "<=": "at most" };

/** The number as the backend reads one, or null. A comma is refused, since 1,000 could be one or a thousand. */
function plainNumber(text: string): string | null {
  const number = text.trim().replace("−", "-");
  return /^[-+]?(\d+\.?\d*|\.\d+)$/.test(number) ? number : null;
}

export function valueIn(options: ImportOption[] | null | undefined, role: string): string | undefined {
  return options?.flatMap((option) => (option.kind === "set" && option.role === role ? [option.value] : []))[0];
}

export function levelsAnswer(upText: string, downText: string): ImportOption[] | null {
  const up = plainNumber(upText);
  const down = plainNumber(downText);
  if (up === null || down === null) return null;
  return [
    { kind: "set", role: "bullish_at", value: up },
    { kind: "set", role: "bearish_at", value: down },
  ];
}

export function hasThreshold(options: ImportOption[]): boolean {
  return options.some(({ kind }) => kind === "means");
}

/** The question's example of a threshold, with the person's own in its place. */
export function amountAnswer({ choices }: ImportQuestion, comparison: string, text: string): ImportOption[] | null {
  const limit = plainNumber(text);
  if (limit === null) return null;
  const rest = choices.find(hasThreshold)?.filter(({ kind }) => kind !== "means") ?? [];
  return [...rest, { kind: "means", role: "outcome", word: comparison + limit, meaning: "yes" }];
}
