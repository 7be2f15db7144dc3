import { notifyManager, QueryClient } from "@tanstack/react-query";

// By default each answer waits for a timer before it is drawn, and a chart is two answers in a row.
notifyManager.setScheduler(queueMicrotask);

export const queryClient = new QueryClient({
  defaultOptions: {
    // Keys carry the store's revision, so an answer never goes stale. Commands are local, so they run offline too.
    queries: { staleTime: Infinity, gcTime: 60_000, retry: false, refetchOnWindowFocus: false, networkMode: "always" },
    mutations: { networkMode: "always" },
  },
});
