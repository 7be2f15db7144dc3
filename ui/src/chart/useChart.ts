import { keepPreviousData, queryOptions, useQuery } from "@tanstack/react-query";
import { useEffect } from "react";

import { call } from "../backend/call";
import { queryClient } from "../backend/client";
import { storeKey, useReading } from "../backend/reading";
import { commands, type ChartInfo, type Query, type StoreInfo, type Theme } from "../bindings";
import { useTheme } from "../shell/theme";

type Frame = { id: string; width: number; room: number | null; theme: Theme };

const onScreen = new Set<Frame>();

function chartQuery(store: StoreInfo, query: Query, { id, width, room, theme }: Frame) {
  return queryOptions({
    queryKey: storeKey(store, "chart", query, id, width, room, theme),
    queryFn: () => call(commands.chart(query, id, width, room, theme)),
  });
}

/** The last chart stays until the next has come. A `width` of 0 is one not yet measured. `room` is its most height. */
export function useChart(query: Query, id: string, width: number, room: number | null) {
  const { store } = useReading();
  const theme = useTheme();
  useEffect(() => {
    const frame = { id, width, room, theme };
    if (width > 0) onScreen.add(frame);
    return () => void onScreen.delete(frame);
  }, [id, width, room, theme]);
  return useQuery({
    ...chartQuery(store, query, { id, width, room, theme }),
    placeholderData: keepPreviousData,
    enabled: width > 0,
  });
}

/** Gets the next of each chart on screen, so that new figures and their charts are laid out and painted once. */
export async function prefetchCharts(store: StoreInfo, query: Query, charts: ChartInfo[]) {
  const kept = [...onScreen].filter((frame) => charts.some(({ id }) => id === frame.id));
  // A chart that fails says so in its own card.
  await Promise.allSettled(kept.map((frame) => queryClient.query(chartQuery(store, query, frame))));
}
