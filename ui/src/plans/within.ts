/** For each dimension, the values that a row may have. */
export type Within = Record<string, string[]>;

export function withValue(within: Within, dimension: string, value: string): Within {
  const values = Object.hasOwn(within, dimension) ? (within[dimension] ?? []) : [];
  return values.includes(value) ? within : { ...within, [dimension]: [...values, value] };
}

/** A dimension goes with its last value, since one with none would admit no row. */
export function withoutValue(within: Within, dimension: string, value: string): Within {
  const kept = Object.entries(within).map(
    ([name, values]) => [name, values.filter((one) => name !== dimension || one !== value)] as const,
  );
  return Object.fromEntries(kept.filter(([, values]) => values.length > 0));
}
