import type { Dimension, Dimensions, Filter, Inequality } from "../bindings";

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

/** As many as the backend gives a group each, where it would otherwise make bins. */
const FEW_VALUES = 20;

/** It is filtered by its two ends, and not by ticking values. */
export function takesRange({ kind, distinct }: Dimension): boolean {
  return kind === "time" || (kind === "number" && (distinct === 0 || distinct > FEW_VALUES));
}

export function boundsOf(filter: Filter): Inequality[] {
  return (filter.inequalities ?? []).filter(({ sign }) => sign !== "!=");
}

export function exclusionsOf(filter: Filter): Inequality[] {
  return (filter.inequalities ?? []).filter(({ sign }) => sign === "!=");
}

function withInequalities(filter: Filter, inequalities: Inequality[]): Filter {
  return { ...filter, inequalities: inequalities.length > 0 ? inequalities : undefined };
}

/** With these in place of the dimension's other bounds. */
export function bounded(filter: Filter, dimension: string, bounds: Inequality[]): Filter {
  const others = (filter.inequalities ?? []).filter((one) => one.dimension !== dimension || one.sign === "!=");
  return withInequalities(filter, [...others, ...bounds]);
}

export function excludedValues(filter: Filter, dimension: string): string[] {
  return exclusionsOf(filter)
    .filter((one) => one.dimension === dimension)
    .map(({ value }) => value);
}

/** With the dimension being one of these values, or else none of them. */
export function withValues(filter: Filter, dimension: string, values: string[], excluded: boolean): Filter {
  const rest = without(filter, dimension);
  if (!excluded) return { ...rest, conditions: [...rest.conditions, ...values.map((value) => ({ dimension, value }))] };
  return withInequalities(rest, [
    ...(rest.inequalities ?? []),
    ...values.map((value) => ({ dimension, sign: "!=" as const, value })),
  ]);
}

/** Without the values that the dimension must have, or must not. Its bounds stay. */
export function without(filter: Filter, dimension: string): Filter {
  const conditions = filter.conditions.filter((condition) => condition.dimension !== dimension);
  const inequalities = (filter.inequalities ?? []).filter((one) => one.dimension !== dimension || one.sign !== "!=");
  return withInequalities({ ...filter, conditions }, inequalities);
}

export function toggled(filter: Filter, dimension: string, value: string): Filter {
  const others = filter.conditions.filter((other) => other.dimension !== dimension || other.value !== value);
  if (others.length < filter.conditions.length) return { ...filter, conditions: others };
  const kept = takesOneValue(dimension) ? without(filter, dimension) : filter;
  return { ...filter, conditions: [...kept.conditions, { dimension, value }] };
}

/** Those of every table, each once. */
export function allDimensions(dimensions: Dimensions | undefined): Dimension[] {
  const { forecasts = [], trials = [], runs = [], reported = [] } = dimensions ?? {};
  const all = [...forecasts, ...trials, ...runs, ...reported];
  return all.filter(({ name }, index) => all.findIndex((other) => other.name === name) === index);
}

/** Only the client that it names, which decides what is read. */
export function clientOnly(filter: Filter): Filter {
  return { ...NO_FILTER, conditions: filter.conditions.filter(({ dimension }) => dimension === "client") };
}
