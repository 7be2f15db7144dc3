import type { Versus } from "../bindings";

export type Side = "baseline" | "candidate";

/** What the bar starts from. A measure that Rust picked is not kept, since the next pair may not share it. */
export function standing(chosen: Versus | null, used: Versus | null, names: string[]): Versus {
  if (chosen) return chosen;
  return { baseline: used?.baseline ?? names[0] ?? "", candidate: used?.candidate ?? names[1] ?? "", on: null };
}

export function swapped(versus: Versus): Versus {
  return { ...versus, baseline: versus.candidate, candidate: versus.baseline };
}

/** Naming the other side's system swaps them, so that none is compared with itself. */
export function withSide(versus: Versus, side: Side, name: string): Versus {
  return swapped(versus)[side] === name ? swapped(versus) : { ...versus, [side]: name };
}
