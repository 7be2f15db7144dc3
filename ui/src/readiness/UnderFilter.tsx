import { useMemo, useState, type ReactNode } from "react";

import { ReadingContext, useReading } from "../backend/reading";
import type { Filter } from "../bindings";
import { OpenRowsContext, type Drill } from "../rows/drill";
import { RowsDrawer } from "../rows/RowsDrawer";

/** The counts inside it open their rows under this filter, which is the one that they were counted under. */
export function UnderFilter({ filter, children }: { filter: Filter; children: ReactNode }) {
  const { store } = useReading();
  const reading = useMemo(() => ({ store, filter }), [store, filter]);
  const [drill, setDrill] = useState<Drill | null>(null);
  return (
    <ReadingContext value={reading}>
      <OpenRowsContext value={setDrill}>
        {children}
        {drill && <RowsDrawer drill={drill} onClose={() => setDrill(null)} />}
      </OpenRowsContext>
    </ReadingContext>
  );
}
