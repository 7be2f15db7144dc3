import { useMemo, useState } from "react";

import { ReadingContext } from "../backend/reading";
import type { StoreInfo } from "../bindings";
import { NO_FILTER } from "../filter/filter";
import { FilterBar } from "../filter/FilterBar";
import { GraderFilter } from "../graders/GraderFilter";
import { OpenRowsContext, type Drill } from "../rows/drill";
import { RowsDrawer } from "../rows/RowsDrawer";
import type { Actions } from "./actions";
import { PageTabs } from "./PageTabs";
import { PageView } from "./PageView";
import { hasToolbar, isEmpty, needsNoData, takesFilter, type Place } from "./place";
import { Transfers } from "./Transfers";
import { Welcome } from "./Welcome";

type Props = {
  store: StoreInfo;
  place: Place;
  actions: Actions;
  onMove: (change: Partial<Place>) => void;
};

/** One open store: the filter bar, the present view, and the rows behind whatever was clicked. */
export function Workspace({ store, place, actions, onMove }: Props) {
  const { page } = place;
  const filter = page && takesFilter(page) ? place.filter : NO_FILTER;
  const reading = useMemo(() => ({ store, filter }), [store, filter]);
  const [drill, setDrill] = useState<Drill | null>(null);

  if (page === null || (isEmpty(store) && !needsNoData(page))) return <Welcome store={store} actions={actions} />;

  const Filters = page === "graders" ? GraderFilter : FilterBar;

  return (
    <ReadingContext value={reading}>
      <OpenRowsContext value={setDrill}>
        <PageTabs store={store} page={page} onShow={actions.show} onSave={() => actions.openDialog("save-view")} />
        {hasToolbar(page) && (
          <header className="toolbar">
            {takesFilter(page) ? (
              <Filters onChange={(next) => onMove({ filter: next })} />
            ) : (
              <p className="muted">This view is of the whole store, so no filter applies.</p>
            )}
            <Transfers actions={actions} />
          </header>
        )}
        {/* Drawn afresh on going to the past or back, so that no figure stays under the wrong banner. */}
        <div className="page" tabIndex={-1} key={`${page} ${store.as_of?.id}`}>
          <PageView page={page} place={place} actions={actions} onMove={onMove} />
        </div>
        {drill && <RowsDrawer drill={drill} onClose={() => setDrill(null)} />}
      </OpenRowsContext>
    </ReadingContext>
  );
}
