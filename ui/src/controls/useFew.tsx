import { useState, type ReactNode } from "react";

import { grouped } from "./words";

/**
 * A long list that starts short, and the link that shows the rest. `few` is how many, or which. `total` is for a list
 * whose items each stand for several.
 */
export function useFew<T>(items: T[], few: number | T[], total = items.length): [shown: T[], showAll: ReactNode] {
  const [all, setAll] = useState(false);
  const first = typeof few === "number" ? items.slice(0, few) : few;
  const link = first.length < items.length && (
    <button className="link table-more" aria-expanded={all} onClick={() => setAll(!all)}>
      {all ? "Show fewer" : `Show all ${grouped(total)}`}
    </button>
  );
  return [all ? items : first, link];
}
