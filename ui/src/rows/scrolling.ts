export const ROW_PX = 30;

/** Browsers lay out nothing taller than about 16 million pixels, and lose precision before that. */
const TALLEST_PX = 6_000_000;

/**
 * A list in a scroller. One that is too tall to lay out is given less room, and each pixel that the scroller moves
 * then stands for `scale` pixels of rows.
 */
export type Extent = { roomPx: number; scale: number; mostOffsetPx: number };

export function extentOf(count: number, viewPx: number): Extent {
  const wholePx = count * ROW_PX;
  const roomPx = Math.min(wholePx, TALLEST_PX);
  const mostOffsetPx = Math.max(0, wholePx - viewPx);
  return { roomPx, mostOffsetPx, scale: wholePx > roomPx ? mostOffsetPx / (roomPx - viewPx) : 1 };
}

/** How far into the rows a scroller at `topPx` is. On a scaled screen it may stop a fraction short of its end. */
export function offsetAt(topPx: number, { scale, mostOffsetPx }: Extent): number {
  return topPx + 1 > mostOffsetPx / scale ? mostOffsetPx : Math.round(topPx * scale);
}

/** The nearest offset at which the whole of a row is in sight. */
export function offsetShowing(index: number, offsetPx: number, viewPx: number): number {
  return Math.min(index * ROW_PX, Math.max(offsetPx, (index + 1) * ROW_PX - viewPx));
}

/** The rows in sight and `margin` more on each side, both ends included. */
export function rowsAround(offsetPx: number, viewPx: number, count: number, margin: number): [number, number] {
  const last = Math.min(count - 1, Math.floor((offsetPx + viewPx) / ROW_PX) + margin);
  return [Math.min(last, Math.max(0, Math.floor(offsetPx / ROW_PX) - margin)), last];
}
