import { useMemo, useState } from "react";

import { ReadingContext } from "../backend/reading";
import type { StoreInfo } from "../bindings";
import { ClientsView } from "../clients/ClientsView";
import { Dashboard } from "../dashboard/Dashboard";
import { GridView } from "../explore/GridView";
import { SavedViews } from "../explore/SavedViews";
import { SqlView } from "../explore/SqlView";
import { FailuresView } from "../failures/FailuresView";
import { NO_FILTER } from "../filter/filter";
import { FilterBar } from "../filter/FilterBar";
import { GraderFilter } from "../graders/GraderFilter";
import { GradersView } from "../graders/GradersView";
import { MarketView } from "../market/MarketView";
import { MaturityView } from "../maturity/MaturityView";
import { OverviewView } from "../overview/OverviewView";
import { QueueView } from "../queue/QueueView";
import { ReadinessView } from "../readiness/ReadinessView";
import { RecordView } from "../record/RecordView";
import { OpenRowsContext, type Drill } from "../rows/drill";
import { ForecastsView } from "../rows/ForecastsView";
import { RowsDrawer } from "../rows/RowsDrawer";
import { SourcesView } from "../sources/SourcesView";
import { StudiesView } from "../studies/StudiesView";
import { SuiteButtons } from "../suite/SuiteButtons";
import type { Actions } from "./actions";
import { EmptyView } from "./EmptyView";
import { PageTabs } from "./PageTabs";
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

  const tools = page === "runs" && <SuiteButtons actions={actions} />;
  const Filters = page === "graders" ? GraderFilter : FilterBar;
  const empty = (need: string) => (
    <EmptyView
      need={need}
      more={tools}
      onImport={actions.importFile}
      onImportFolder={actions.importFolder}
      onClearFilter={() => onMove({ filter: NO_FILTER })}
    />
  );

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
          {page === "overview" ? (
            <OverviewView onMove={onMove} />
          ) : page === "sources" ? (
            <SourcesView actions={actions} />
          ) : page === "grid" ? (
            <GridView request={place.grid} onRequest={(grid) => onMove({ grid })} />
          ) : page === "sql" ? (
            <SqlView sql={place.sql} onRun={(sql) => onMove({ sql })} />
          ) : page === "saved" ? (
            <SavedViews place={place} onMove={onMove} />
          ) : page === "readiness" ? (
            <ReadinessView
              request={place.gate}
              onRequest={(gate) => onMove({ gate })}
              onImport={actions.importFile}
              empty={empty}
            />
          ) : page === "failures" ? (
            <FailuresView />
          ) : page === "studies" ? (
            <StudiesView />
          ) : page === "maturity" ? (
            <MaturityView />
          ) : page === "record" ? (
            <RecordView actions={actions} />
          ) : page === "clients" ? (
            <ClientsView
              client={place.client}
              onClient={(client) => onMove({ client })}
              onViewAs={actions.viewAs}
              onExport={actions.exportTable}
            />
          ) : page === "forecasts" ? (
            <ForecastsView empty={empty} />
          ) : page === "queue" ? (
            <QueueView empty={empty} />
          ) : page === "graders" ? (
            <GradersView actions={actions} onClearFilter={() => onMove({ filter: NO_FILTER })} />
          ) : page === "market" ? (
            <MarketView onImport={actions.importFile} />
          ) : (
            <Dashboard
              view={page}
              tools={tools}
              focus={place.focus}
              choices={place.choices[page] ?? {}}
              onFocus={(focus) => onMove({ focus })}
              onCompare={(versus) => onMove({ page: "compare", choices: { ...place.choices, compare: { versus } } })}
              onChoices={(choices) => onMove({ choices: { ...place.choices, [page]: choices } })}
              empty={empty}
            />
          )}
        </div>
        {drill && <RowsDrawer drill={drill} onClose={() => setDrill(null)} />}
      </OpenRowsContext>
    </ReadingContext>
  );
}
