/** The ids of the half charts that would leave a hole: halves pair off with their neighbours, in order. */
export function loneHalves(charts: { id: string; half: boolean }[]): string[] {
  const lone: string[] = [];
  let waiting = false;
  for (const { id, half } of charts) {
    if (half && waiting) lone.pop();
    else if (half) lone.push(id);
    waiting = half && !waiting;
  }
  return lone;
}
