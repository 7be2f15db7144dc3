import type { Filter } from "../bindings";
import { NO_FILTER } from "../filter/filter";

/** One version's rows: in one dataset, or with none in all. */
export type Subject = { system: string; dataset: string | null };

export function filterOf({ system, dataset }: Subject): Filter {
  const conditions = [{ dimension: "system", value: system }];
  if (dataset !== null) conditions.push({ dimension: "dataset", value: dataset });
  return { ...NO_FILTER, conditions };
}

export function subjectInWords({ system, dataset }: Subject): string {
  return dataset === null || dataset === "default" ? system : `${system} in ${dataset}`;
}
