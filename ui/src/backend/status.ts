import { queryOptions, useIsMutating, useQuery } from "@tanstack/react-query";

import { commands, type Status } from "../bindings";
import { call } from "./call";
import { queryClient } from "./client";

const IDLE_POLL_MS = 1000;
const WORKING_POLL_MS = 250;
const OPENING_POLL_MS = 30;

const statusQuery = queryOptions({ queryKey: ["status"], queryFn: () => call(commands.status()), staleTime: 0 });

/** Polls, so that records added by the command line show by themselves. Mount it once. */
export function usePolledStatus() {
  const working = useIsMutating() > 0;
  return useQuery({
    ...statusQuery,
    refetchInterval: ({ state: { data } }) => {
      if (data?.opening) return OPENING_POLL_MS;
      return working || data?.progress ? WORKING_POLL_MS : IDLE_POLL_MS;
    },
    refetchIntervalInBackground: true,
  });
}

/** The status after a write. A poll already under way may predate the write, so it is dropped. */
export async function refreshStatus(): Promise<Status | undefined> {
  await queryClient.refetchQueries({ queryKey: statusQuery.queryKey }, { cancelRefetch: true });
  return queryClient.getQueryData(statusQuery.queryKey);
}
