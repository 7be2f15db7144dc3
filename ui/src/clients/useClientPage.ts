import { useState } from "react";

import { call } from "../backend/call";
import { isLoading, useStoreQuery } from "../backend/reading";
import { commands } from "../bindings";
import { lastOffset } from "../controls/pages";
import { useDebounced } from "../controls/useDebounced";

export const PAGE_SIZE = 20;

export type Paging = ReturnType<typeof useClientPage>;

export function useClientPage(client: string) {
  const [typed, setTyped] = useState("");
  const search = useDebounced(typed.trim(), 200);
  // Another search starts from its first page. New records alone keep the place.
  const [turned, setTurned] = useState({ search, offset: 0 });
  const offset = turned.search === search ? turned.offset : 0;
  const turnTo = (to: number) => setTurned({ search, offset: to });

  const answer = useStoreQuery(["client", client, search, offset], () =>
    call(commands.clientPage(client, search, offset, PAGE_SIZE)),
  );
  const last = answer.data && !answer.isPlaceholderData ? lastOffset(answer.data.total, PAGE_SIZE) : offset;
  if (offset > last) turnTo(last);

  return { answer, busy: isLoading(answer) || typed.trim() !== search, typed, setTyped, offset, turnTo };
}
