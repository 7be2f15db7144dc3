import type { QueueItem } from "../bindings";

type Choice = { outcome: string; label: string };

/** The choice that asks for a number. */
export const AMOUNT = "amount";

/** A yes is stored as a rise, so beside a down call a bare "Happened" would grade the call wrong. */
export function outcomesOf({
  jump,
  is_move,
  labels = [],
  is_amount,
}: Pick<QueueItem, "jump" | "is_move"> & Partial<QueueItem>): Choice[] {
  if (jump) {
    return [
      { outcome: jump.confirming, label: "The move was real" },
      { outcome: "void", label: "It was a split" },
    ];
  }
  const unresolved = [
    { outcome: "void", label: "Void" },
    { outcome: "unknowable", label: "Never knowable" },
  ];
  if (labels.length > 0) return [...labels.map((label) => ({ outcome: label, label })), ...unresolved];
  if (is_amount) return [{ outcome: AMOUNT, label: "It came to…" }, ...unresolved];
  return [
    { outcome: "yes", label: is_move ? "Rose" : "Happened" },
    { outcome: "no", label: is_move ? "Fell" : "Did not happen" },
    ...unresolved,
  ];
}
