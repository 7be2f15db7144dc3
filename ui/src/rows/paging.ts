import type { RowPage, RowQuery } from "../bindings";

export const PAGE_ROWS = 200;

export type Sort = RowQuery["sort"];

/** The pages that hold these rows, both ends included. */
export function pagesOf(firstRow: number, lastRow: number): number[] {
  const first = Math.floor(firstRow / PAGE_ROWS);
  return Array.from({ length: Math.floor(lastRow / PAGE_ROWS) - first + 1 }, (_, index) => first + index);
}

/** Ascending, descending, then the record's own order. */
export function nextSort(sort: Sort, column: string): Sort {
  if (sort?.column !== column) return { column, descending: false };
  return sort.descending ? null : { column, descending: true };
}

const CHARACTER_PX = 7.4;
/** Padding, and room for a pill's border or the sort arrow. */
const SURROUND_PX = 38;
const WIDEST_PX = 340;

/** Judged from one page, so that columns hold still while others scroll by. */
export function columnWidthsPx({ columns, rows }: RowPage): number[] {
  return columns.map(({ label }, index) => {
    const longest = Math.max(label.length, ...rows.map(({ cells }) => cells[index]?.length ?? 0));
    return Math.min(Math.ceil(longest * CHARACTER_PX) + SURROUND_PX, WIDEST_PX);
  });
}
