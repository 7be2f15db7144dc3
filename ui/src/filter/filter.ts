import type { Filter } from "../bindings";

export const NO_FILTER: Filter = { conditions: [], from: null, to: null, last_only: false };

export function isFiltering(filter: Filter): boolean {
  return (
    filter.conditions.length + (filter.inequalities?.length ?? 0) > 0 ||
    filter.from !== null ||
    filter.to !== null ||
    filter.last_only
  );
}

/** Naming a client changes what is read, so a filter holds at most one. */
export function takesOneValue(dimension: string): boolean {
  return dimension === "client";
}

export function valuesOf(filter: Filter, dimension: string): string[] {
  return filter.conditions.filter((condition) => condition.dimension === dimension).map(({ value }) => value);
}

/** In the order that they were first filtered on. */
export function filteredDimensions(filter: Filter): string[] {
  return [...new Set(filter.conditions.map(({ dimension }) => dimension))];
}

export function without(filter: Filter, dimension: string): Filter {
  return { ...filter, conditions: filter.conditions.filter((condition) => condition.dimension !== dimension) };
}

export function toggled(filter: Filter, dimension: string, value: string): Filter {
  const others = filter.conditions.filter((other) => other.dimension !== dimension || other.value !== value);
  if (others.length < filter.conditions.length) return { ...filter, conditions: others };
  const kept = takesOneValue(dimension) ? without(filter, dimension) : filter;
  return { ...filter, conditions: [...kept.conditions, { dimension, value }] };
}
