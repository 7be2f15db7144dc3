type Valued = { value: number | null; interval: object | null };

/**
 * Where each value lies between the lowest and the highest, from 0 to 1. A cell with too few rows for an interval has no
 * place where others have one, since luck would give it the strongest colour.
 */
export function heats(figures: Valued[]): (number | null)[] {
  const anyInterval = figures.some(({ interval }) => interval !== null);
  const values = figures.map(({ value, interval }) => (anyInterval && interval === null ? null : value));
  const known = values.filter((value) => value !== null);
  const [low, high] = [Math.min(...known), Math.max(...known)];
  return values.map((value) => (value === null || high === low ? null : (value - low) / (high - low)));
}
