export type Box = { x: number; y: number; width: number; height: number };

const centreX = (box: Box) => box.x + box.width / 2;
const centreY = (box: Box) => box.y + box.height / 2;

/**
 * The mark that a key moves to, or null if it is not a key for that. Left and right follow the chart's own order, so
 * every mark can be reached; up and down go to the nearest mark that way.
 */
export function markAfterKey(marks: Box[], from: number, key: string): number | null {
  const last = marks.length - 1;
  switch (key) {
    case "ArrowLeft":
      return Math.max(from - 1, 0);
    case "ArrowRight":
      return Math.min(from + 1, last);
    case "ArrowUp":
      return nearest(marks, from, -1);
    case "ArrowDown":
      return nearest(marks, from, 1);
    case "Home":
      return 0;
    case "End":
      return last;
    default:
      return null;
  }
}

function nearest(marks: Box[], from: number, sign: 1 | -1): number {
  const origin = marks[from];
  if (!origin) return 0;
  let best = { index: from, cost: Infinity };
  marks.forEach((mark, index) => {
    const ahead = (centreY(mark) - centreY(origin)) * sign;
    // Straying sideways costs more, which keeps a heat map's column.
    const cost = ahead + 3 * Math.abs(centreX(mark) - centreX(origin));
    if (ahead > 1 && cost < best.cost) best = { index, cost };
  });
  return best.index;
}
