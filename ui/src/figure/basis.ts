import type { Figure } from "../bindings";

/** A reported figure was published without its rows, so nothing about it may offer to open them. */
export function hasRows(figure: Pick<Figure, "basis">): boolean {
  return figure.basis !== "reported";
}
