import { useQueries } from "@tanstack/react-query";
import { useState } from "react";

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

/**
 * The rows from `firstRow` to `lastRow`. Dragging the scroll bar passes hundreds of pages that nobody needs, so no more
 * are asked for until the last have come. Pages that have scrolled away are left for the cache to drop.
 */
export function useRowsBetween(listing: Listing, firstPage: RowPage, firstRow: number, lastRow: number) {
  const { store } = useReading();
  const wanted = pagesOf(firstRow, lastRow).filter((page) => page > 0);
  const [asked, setAsked] = useState({ listing: JSON.stringify(listing), pages: wanted });
  const pages = asked.listing === JSON.stringify(listing) ? asked.pages : [];
  const results = useQueries({
    queries: pages.map((page) => ({
      queryKey: storeKey(store, "rows", listing, page),
      queryFn: () => readPage(listing, page),
    })),
  });
  if (String(pages) !== String(wanted) && !results.some(({ isFetching }) => isFetching)) {
    setAsked({ listing: JSON.stringify(listing), pages: wanted });
  }
  const rowAt = (index: number): Row | undefined => {
    const page = Math.floor(index / PAGE_ROWS);
    return (page === 0 ? firstPage : results[pages.indexOf(page)]?.data)?.rows[index % PAGE_ROWS];
  };
  return { rowAt, failed: results.find(({ isError }) => isError) };
}
