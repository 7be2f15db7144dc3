import type { Alert } from "../bindings";
import { NO_FILTER, without } from "../filter/filter";
import type { Place } from "../shell/place";

/** The view and the filter that show an alert. A fall opens with the days before it, or there would be none to see. */
export function placeOf({ kind, view, filter, dataset, system }: Alert): Partial<Place> {
  if (view === null || dataset === null || system === null) return { page: "sources" };
  if (kind === "overdue") return { page: "queue", filter };
  const focus = { dataset, system, reported: false };
  const rows = without(without(filter, "system"), "dataset");
  return { page: view, focus, filter: kind === "fell" ? { ...rows, from: NO_FILTER.from } : rows };
}
