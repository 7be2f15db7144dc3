import { createContext, useContext } from "react";

import type { Figure, Filter, Part, Selection } from "../bindings";

/** The rows behind a count or a mark, and words for what was clicked. With no `filter`, the filter bar holds. */
export type Drill = {
  selection: Selection;
  part: Part;
  title: string;
  scope: string;
  filter?: Filter;
  figure?: Figure;
};

export function drillInto(figure: Figure, part: Part, clicked: string, subject?: string): Drill {
  const what = `${figure.display.label}: ${clicked}`;
  const group = Object.entries(figure.group).map((entry) => entry.join(" "));
  const dataset = figure.dataset === "default" ? [] : [figure.dataset];
  return {
    figure,
    selection: figure.rows,
    part,
    title: subject ? `${subject} · ${what}` : what,
    scope: [figure.system, ...dataset, ...group].filter(Boolean).join(" · "),
  };
}

export const OpenRowsContext = createContext<((drill: Drill) => void) | null>(null);

export function useOpenRows(): (drill: Drill) => void {
  const openRows = useContext(OpenRowsContext);
  if (!openRows) throw new Error("A count was drawn with nowhere to open its rows.");
  return openRows;
}
