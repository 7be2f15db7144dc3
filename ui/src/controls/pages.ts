/** The offset of the last page, which is where any later one lands when the list shrinks. */
export function lastOffset(total: number, size: number): number {
  return Math.max(0, Math.ceil(total / size) - 1) * size;
}
