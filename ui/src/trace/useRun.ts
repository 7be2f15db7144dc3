import { useQuery } from "@tanstack/react-query";

import { call } from "../backend/call";
import { storeKey, useReading } from "../backend/reading";
import { commands } from "../bindings";
import type { OpenedRow } from "../rows/HistoryDrawer";

export function useRun({ store, filter, table, id }: OpenedRow) {
  // Once the store has moved on, the id may name another run. What was already read stays.
  const outdated = useReading().store.revision !== store.revision;
  const answer = useQuery({
    queryKey: storeKey(store, "run", filter, table, id),
    queryFn: () => call(commands.run(filter, table, id)),
    enabled: !outdated,
  });
  return { answer, outdated };
}
