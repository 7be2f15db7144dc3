import "./rows.css";

import { useMemo, useState, type ReactNode } from "react";

import { faultOf } from "../backend/call";
import { isLoading, useReading } from "../backend/reading";
import type { RowQuery } from "../bindings";
import { FaultNotice } from "../controls/FaultNotice";
import { usePublished } from "../controls/observable";
import { SearchBox, useSearch } from "../controls/Search";
import { counted } from "../controls/words";
import type { OpenedRow } from "./HistoryDrawer";
import { OpenedRowDrawer } from "./OpenedRowDrawer";
import { nextSort, type Sort } from "./paging";
import { RowGrid } from "./RowGrid";
import { shownList } from "./shown";
import { useFirstPage } from "./useRows";

type Props = { drill: RowQuery["drill"]; whenNone: ReactNode };

/** Rows to search, sort and open: the Forecasts view and the drawer alike. */
export function RowBrowser({ drill, whenNone }: Props) {
  const { store, filter } = useReading();
  const [sort, setSort] = useState<Sort>(null);
  const [opened, setOpened] = useState<OpenedRow | null>(null);
  const searchBox = useSearch();
  const search = searchBox.text;

  const listing = { filter, drill, search, sort };
  const first = useFirstPage(listing);
  const page = first.data;
  const columns = drill ? undefined : page?.columns;
  const shown = useMemo(() => (columns ? { search, columns } : null), [search, columns]);
  usePublished(shownList, shown);

  return (
    <div className="row-browser" aria-busy={isLoading(first) || searchBox.isSettling || undefined}>
      <div className="row-tools">
        <SearchBox search={searchBox} label="Search the rows" testId="rows-search" />
        {page && (
          <p className="strong" role="status" data-testid="rows-total">
            {counted(page.total, "row")}
          </p>
        )}
      </div>
      {first.error && <FaultNotice fault={faultOf(first.error)} onRetry={first.refetch} />}
      {first.isPending && <div className="skeleton" />}
      {page?.total === 0 &&
        (search || first.isPlaceholderData ? <p className="rows-none">No row matches.</p> : whenNone)}
      {page && page.total > 0 && (
        <RowGrid
          listing={listing}
          firstPage={page}
          stale={first.isPlaceholderData}
          onSort={(column) => setSort(nextSort(sort, column))}
          onOpen={({ id }) => setOpened({ store, filter, table: page.table, id })}
        />
      )}
      {opened && <OpenedRowDrawer row={opened} onClose={() => setOpened(null)} />}
    </div>
  );
}
