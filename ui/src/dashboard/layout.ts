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

/** The first of the means whose count another has too. A rate's counts are its own. */
export function commonCount<F extends { k: number | null; display: { counts: string } }>(figures: F[]): F | undefined {
  const means = figures.filter(({ k }) => k === null);
  return means.find((one) => means.some((other) => other !== one && other.display.counts === one.display.counts));
}

/** These have a line of words for each mark, which a narrow window leaves no room for beside the figures. */
export function isWide(chart: string): boolean {
  return chart === "intervals" || chart === "systems";
}
