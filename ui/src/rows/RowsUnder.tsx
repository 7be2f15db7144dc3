import { useMemo, type ReactNode } from "react";

import { ReadingContext, useReading } from "../backend/reading";
import type { Filter } from "../bindings";
import { OpenRowsContext, useOpenRows } from "./drill";

/** For figures that were made under a filter of their own, and not the filter bar's. */
export function RowsUnder({ filter, children }: { filter: Filter; children: ReactNode }) {
  const { store } = useReading();
  const openRows = useOpenRows();
  const reading = useMemo(() => ({ store, filter }), [store, filter]);
  return (
    <ReadingContext value={reading}>
      <OpenRowsContext value={(drill) => openRows({ filter, ...drill })}>{children}</OpenRowsContext>
    </ReadingContext>
  );
}
