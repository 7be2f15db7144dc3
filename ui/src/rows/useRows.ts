import { useQueries } from "@tanstack/react-query";

import { call } from "../backend/call";
import { storeKey, useReading, useStoreQuery } from "../backend/reading";
import { commands, type Row, type RowPage, type RowQuery } from "../bindings";
import { PAGE_ROWS, pagesOf } from "./paging";

export type Listing = Omit<RowQuery, "offset" | "limit">;

function readPage(listing: Listing, page: number): Promise<RowPage> {
  return call(commands.rows({ ...listing, offset: page * PAGE_ROWS, limit: PAGE_ROWS }));
}

/** The first page also gives the columns and the total. */
export function useFirstPage(listing: Listing) {
  return useStoreQuery(["rows", listing, 0], () => readPage(listing, 0));
}

/** The rows in sight. Pages that have scrolled away are left for the cache to drop. */
export function useRowsBetween(listing: Listing, firstPage: RowPage, firstRow: number, lastRow: number) {
  const { store } = useReading();
  const pages = pagesOf(firstRow, lastRow).filter((page) => page > 0);
  const results = useQueries({
    queries: pages.map((page) => ({
      queryKey: storeKey(store, "rows", listing, page),
      queryFn: () => readPage(listing, page),
    })),
  });
  const rowAt = (index: number): Row | undefined => {
    const page = Math.floor(index / PAGE_ROWS);
    return (page === 0 ? firstPage : results[pages.indexOf(page)]?.data)?.rows[index % PAGE_ROWS];
  };
  return { rowAt, failed: results.find(({ isError }) => isError) };
}
