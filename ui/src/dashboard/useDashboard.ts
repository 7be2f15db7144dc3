import { useState } from "react";

import { call } from "../backend/call";
import { isLoading, useDimensions, useReading, useStoreQuery } from "../backend/reading";
import { commands, type Filter, type Query, type SystemId, type View } from "../bindings";
import { prefetchCharts } from "../chart/useChart";
import { useDebounced } from "../controls/useDebounced";
import { needsDimensions, resolved, sourceOf, type Choices } from "./choices";

/** Long enough for the first charts to be drawn. */
const LISTING_DELAY_MS = 400;

/**
 * A view's figures, and the dimensions that its pickers offer. Listing those takes a pass over the rows, so the figures
 * never wait for it twice: they are asked for with the last list, and again only if a new list changes the question.
 */
export function useDashboard(view: View, focus: SystemId | null, choices: Choices) {
  const { store, filter } = useReading();
  const needsList = needsDimensions(choices);
  const [listed, setListed] = useState<Filter | null>(null);
  const found = useDimensions(listed ?? filter, listed !== null || needsList);
  // Only the answer says which table a panel reads, so the pickers follow the last one.
  const [source, setSource] = useState(() => sourceOf(view, null));
  const dimensions = found.data?.[source] ?? [];
  const isSliced = view === "direction" && choices.by !== null;
  const usual = useStoreQuery(["slices", filter, focus], () => call(commands.usualSlices(filter, focus)), isSliced);
  const query: Query = {
    view,
    filter,
    focus,
    ...resolved(view, choices, dimensions, isSliced ? (usual.data ?? null) : null),
  };

  // The answer keeps its query, so that the charts are always those of the panel on screen.
  const answer = useStoreQuery(
    ["dashboard", query],
    async () => {
      const dashboard = await call(commands.dashboard(query));
      await prefetchCharts(store, query, dashboard.panel?.charts ?? []);
      return { ...dashboard, query };
    },
    !(needsList && found.isPending) && !(isSliced && isLoading(usual)),
  );
  const hasRested = useDebounced(!answer.isPending, LISTING_DELAY_MS);
  // A pick needs the list of every new filter. Without one it is read once, and again when a picker is approached.
  const isListDue = needsList ? !isLoading(answer) : listed === null && hasRested;
  if (listed !== filter && isListDue) setListed(filter);
  const read = answer.data?.panel && !answer.isPlaceholderData ? sourceOf(view, answer.data.panel) : source;
  if (read !== source) setSource(read);

  // It may have been asked for a slice that this filter does not have.
  const mayChange = needsList && isLoading(found);
  return {
    query,
    dimensions,
    relist: () => setListed(filter),
    answer,
    error: mayChange ? null : answer.error,
    busy: isLoading(answer) || mayChange,
  };
}
