export type Cursor = { line: number; place: number };

/** Where a key leads among lines that each hold some buttons. Null for a key that is not ours. */
export function cursorAfterKey(lengths: number[], { line, place }: Cursor, key: string): Cursor | null {
  const moves: Partial<Record<string, Cursor>> = {
    ArrowUp: { line: line - 1, place },
    ArrowDown: { line: line + 1, place },
    ArrowLeft: { line, place: place - 1 },
    ArrowRight: { line, place: place + 1 },
    Home: { line: 0, place: 0 },
    End: { line: lengths.length - 1, place: 0 },
  };
  const next = moves[key];
  if (!next) return null;
  const within = (value: number, length: number) => Math.max(0, Math.min(value, length - 1));
  const landed = within(next.line, lengths.length);
  return { line: landed, place: within(next.place, lengths[landed] ?? 0) };
}
