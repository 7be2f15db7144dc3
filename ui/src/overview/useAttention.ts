import { keepPreviousData, useQuery } from "@tanstack/react-query";

import { call } from "../backend/call";
import { storeKey } from "../backend/reading";
import { commands, type Attention, type StoreInfo } from "../bindings";

const ATTENTION = "attention";

/** A source's faults are not in the record, so reading the sources outdates this though the store is the same. */
export function isAttention({ queryKey }: { queryKey: readonly unknown[] }): boolean {
  return queryKey.includes(ATTENTION);
}

export function useAttention(store: StoreInfo, enabled = true) {
  return useQuery<Attention>({
    queryKey: storeKey(store, ATTENTION),
    queryFn: () => call(commands.attention()),
    placeholderData: keepPreviousData,
    enabled,
  });
}
