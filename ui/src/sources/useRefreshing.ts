import { useEffect } from "react";

import { canWrite } from "../backend/access";
import { call } from "../backend/call";
import { queryClient } from "../backend/client";
import { refreshStatus } from "../backend/status";
import { commands, type Refreshed, type StoreInfo } from "../bindings";
import { announce, announceFailure } from "../controls/toasts";
import { isAttention } from "../overview/useAttention";

/** A network drive tells of no change, and a source goes quiet without one. */
const LOOK_ANYWAY_MS = 5 * 60_000;

export const SOURCES = "sources";

/** What tells of the sources is read again, since they change though the store does not. */
export async function showSourcesAfresh(): Promise<void> {
  await refreshStatus();
  await queryClient.invalidateQueries({ predicate: (query) => isAttention(query) || query.queryKey.includes(SOURCES) });
}

export async function refreshSources(): Promise<Refreshed> {
  const done = await call(commands.refreshSources());
  if (done.summary.length > 0) announce("Read what is new in the sources.", done.summary.join(" "));
  await showSourcesAfresh();
  return done;
}

/** Reads the sources when a store opens, and whenever `changes` moves on. Null is a store that has none. */
export function useRefreshing(store: StoreInfo | null, changes: number | null) {
  const due = store && changes !== null && canWrite(store) ? `${store.path} ${changes}` : null;
  useEffect(() => {
    if (due === null) return;
    const refresh = () => void refreshSources().catch(announceFailure);
    refresh();
    const timer = setInterval(refresh, LOOK_ANYWAY_MS);
    return () => clearInterval(timer);
  }, [due]);
}
