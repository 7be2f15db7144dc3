import type { StoreInfo } from "../bindings";
import { useObserved } from "../controls/observable";
import { shownQuery } from "../dashboard/shown";
import { shownTable } from "../explore/shown";
import type { Place } from "../shell/place";
import { ExportForm, type TableChoice } from "./ExportForm";
import { filterOf, firstTable, requestFor, tablesOf } from "./tables";

type Props = { store: StoreInfo; place: Place; saving: boolean; onClose: () => void };

/** Any table of the store under the filter on screen, starting with what the page shows. */
export function ExportDialog({ store, place, saving, onClose }: Props) {
  const query = useObserved(shownQuery);
  const own = useObserved(shownTable);
  const filter = filterOf(place);
  const tables = tablesOf(store, query);
  const usual = firstTable(
    place.page,
    tables.map(([table]) => table),
  );
  const stored = tables.map(([id, name]): TableChoice => ({ id, name, request: requestFor(id, filter, query) }));
  const ownChoice = own && { id: "own", name: own.sql ? "The query’s result" : "This table’s cells", request: own };
  const [choice, ...others] = ownChoice ? [ownChoice, ...stored] : stored;
  if (!choice) return null;
  return (
    <ExportForm
      store={store}
      title={saving ? "Save this view" : "Export"}
      // The whole record has no filter, so a view that exported it would open without its own.
      choices={[choice, ...others.filter(({ id }) => !saving || id !== "record")]}
      first={ownChoice ? ownChoice.id : saving && query ? "view" : usual}
      asked={filter}
      saving={saving ? { query, grid: own?.grid, sql: own?.sql } : undefined}
      onClose={onClose}
    />
  );
}
