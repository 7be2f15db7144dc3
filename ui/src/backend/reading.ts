import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { createContext, useContext } from "react";

import { commands, type Filter, type StoreInfo } from "../bindings";
import { call } from "./call";

/** What every view reads: one store, under one filter. */
export type Reading = { store: StoreInfo; filter: Filter };

export const ReadingContext = createContext<Reading | null>(null);

export function useReading(): Reading {
  const reading = useContext(ReadingContext);
  if (!reading) throw new Error("A view was drawn with no store open.");
  return reading;
}

/** The start of the key of every read of a store. */
export const STORE_READS = "store";

export function storeKey(store: StoreInfo, ...rest: unknown[]): unknown[] {
  return [STORE_READS, store.path, store.access.preview, store.revision, ...rest];
}

/**
 * A read of the open store, repeated when the store changes. The last answer stays while the next is fetched; it is
 * the component's own, so a view that is mounted afresh never shows another's.
 */
export function useStoreQuery<T>(key: unknown[], read: () => Promise<T>, enabled = true) {
  const { store } = useReading();
  return useQuery<T>({ queryKey: storeKey(store, ...key), queryFn: read, placeholderData: keepPreviousData, enabled });
}

export function useDimensions(filter: Filter, enabled = true) {
  return useStoreQuery(["dimensions", filter], () => call(commands.dimensions(filter)), enabled);
}

/** The names of the time zones, which are the same for every store. */
export function useZones() {
  return useQuery({ queryKey: ["zones"], queryFn: () => call(commands.zones()) });
}

export function isLoading(query: { isPending: boolean; isFetching: boolean; isPlaceholderData: boolean }): boolean {
  return query.isPending || query.isFetching || query.isPlaceholderData;
}
