import { ClientsView } from "../clients/ClientsView";
import { Dashboard } from "../dashboard/Dashboard";
import { GridView } from "../explore/GridView";
import { SavedViews } from "../explore/SavedViews";
import { SqlView } from "../explore/SqlView";
import { FailuresView } from "../failures/FailuresView";
import { NO_FILTER } from "../filter/filter";
import { GradersView } from "../graders/GradersView";
import { MarketView } from "../market/MarketView";
import { MaturityView } from "../maturity/MaturityView";
import { OverviewView } from "../overview/OverviewView";
import { QueueView } from "../queue/QueueView";
import { ReadinessView } from "../readiness/ReadinessView";
import { RecordView } from "../record/RecordView";
import { ForecastsView } from "../rows/ForecastsView";
import { SourcesView } from "../sources/SourcesView";
import { StudiesView } from "../studies/StudiesView";
import { SuiteButtons } from "../suite/SuiteButtons";
import type { Actions } from "./actions";
import { EmptyView } from "./EmptyView";
import type { Place } from "./place";
import type { Page } from "./sections";

type Props = { page: Page; place: Place; actions: Actions; onMove: (change: Partial<Place>) => void };

/** The view of one page. Any page that has no component of its own is a dashboard. */
export function PageView({ page, place, actions, onMove }: Props) {
  const tools = page === "runs" && <SuiteButtons actions={actions} />;
  const clearFilter = () => onMove({ filter: NO_FILTER });
  const empty = (need: string) => (
    <EmptyView
      need={need}
      more={tools}
      onImport={actions.importFile}
      onImportFolder={actions.importFolder}
      onClearFilter={clearFilter}
    />
  );

  switch (page) {
    case "overview":
      return <OverviewView onMove={onMove} />;
    case "sources":
      return <SourcesView actions={actions} />;
    case "grid":
      return <GridView request={place.grid} onRequest={(grid) => onMove({ grid })} />;
    case "sql":
      return <SqlView sql={place.sql} onRun={(sql) => onMove({ sql })} />;
    case "saved":
      return <SavedViews place={place} onMove={onMove} />;
    case "readiness":
      return (
        <ReadinessView
          request={place.gate}
          onRequest={(gate) => onMove({ gate })}
          onImport={actions.importFile}
          empty={empty}
        />
      );
    case "failures":
      return <FailuresView />;
    case "studies":
      return <StudiesView />;
    case "maturity":
      return <MaturityView />;
    case "record":
      return <RecordView actions={actions} />;
    case "clients":
      return (
        <ClientsView
          client={place.client}
          onClient={(client) => onMove({ client })}
          onViewAs={actions.viewAs}
          onExport={actions.exportTable}
        />
      );
    case "forecasts":
      return <ForecastsView empty={empty} />;
    case "queue":
      return <QueueView empty={empty} />;
    case "graders":
      return <GradersView actions={actions} onClearFilter={clearFilter} />;
    case "market":
      return <MarketView onImport={actions.importFile} />;
    default:
      return (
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
      );
  }
}
