import { useState } from "react";

import { call } from "../backend/call";
import { isLoading, useStoreQuery } from "../backend/reading";
import { commands, type Filter } from "../bindings";
import { lastOffset } from "../controls/pages";
import { useSearch } from "../controls/Search";

export const PAGE_SIZE = 20;

export type Paging = ReturnType<typeof useClientPage>;

/** The filter names the client, and has the timeline's dates. */
export function useClientPage(filter: Filter) {
  const searchBox = useSearch();
  const search = searchBox.text;
  // Another search or period starts from its first page. New records alone keep the place.
  const [turned, setTurned] = useState({ search, filter, offset: 0 });
  const offset = turned.search === search && turned.filter === filter ? turned.offset : 0;
  const turnTo = (to: number) => setTurned({ search, filter, offset: to });

  const answer = useStoreQuery(["client", filter, search, offset], () =>
    call(commands.clientPage(filter, search, offset, PAGE_SIZE)),
  );
  const last = answer.data && !answer.isPlaceholderData ? lastOffset(answer.data.total, PAGE_SIZE) : offset;
  if (offset > last) turnTo(last);

  return { answer, busy: isLoading(answer) || searchBox.isSettling, searchBox, search, offset, turnTo };
}
