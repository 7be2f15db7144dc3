import "./export.css";

import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";

import { call, faultOf } from "../backend/call";
import { isLoading, storeKey } from "../backend/reading";
import { commands, type StoreInfo } from "../bindings";
import { FaultNotice } from "../controls/FaultNotice";
import { FormFoot } from "../controls/FormFoot";
import { Modal } from "../controls/Modal";
import { useObserved } from "../controls/observable";
import { announce } from "../controls/toasts";
import { shownQuery } from "../dashboard/shown";
import { filterInWords } from "../filter/words";
import { Fact } from "../plans/Fact";
import { Choice } from "../plans/fields";
import { shownList } from "../rows/shown";
import type { Place } from "../shell/place";
import { Columns } from "./Columns";
import { filterOf, firstTable, requestFor, tablesOf, unlisted, type Table } from "./tables";

const FORMATS: Partial<Record<string, string>> = {
  csv: "CSV",
  xlsx: "Excel",
  parquet: "Parquet",
  jsonl: "JSON Lines",
};

type Props = { store: StoreInfo; place: Place; onClose: () => void };

export function ExportDialog({ store, place, onClose }: Props) {
  const shown = useObserved(shownQuery);
  const tables = tablesOf(store, shown);
  const offered = tables.map(([table]) => table);
  const [picked, setPicked] = useState<Table | null>(null);
  const [preferred, setPreferred] = useState("csv");
  const [unticked, setUnticked] = useState<string[] | null>(null);
  const table = offered.find((one) => one === picked) ?? firstTable(place.page, offered);

  const request = requestFor(table, filterOf(place), shown);
  const onScreen = useObserved(shownList);
  const list = request.table === "forecasts" ? onScreen : null;
  const planned = useQuery({
    queryKey: storeKey(store, "export", request),
    queryFn: () => call(commands.planExport(request)),
    placeholderData: keepPreviousData,
  });
  const plan = planned.data;
  const { formats = [], columns = [] } = plan ?? {};
  const format = formats.includes(preferred) ? preferred : (formats[0] ?? "");
  const dropped = unticked ?? (list ? unlisted(columns, list.columns) : []);
  const kept = columns.filter((column) => !dropped.includes(column));
  const lacksColumns = columns.length > 0 && kept.length === 0;

  const save = useMutation({
    mutationFn: () =>
      call(commands.exportTable({ ...request, columns: kept.length < columns.length ? kept : [] }, format)),
    onSuccess: (report) => {
      if (!report) return;
      announce(report.summary);
      onClose();
    },
  });

  const filter = filterInWords(request.filter);
  return (
    <Modal shape="form" title="Export" testId="export-dialog" guarded locked={save.isPending} onClose={onClose}>
      <form
        className="modal-form"
        aria-busy={isLoading(planned) || save.isPending || undefined}
        onSubmit={(event) => {
          event.preventDefault();
          save.mutate();
        }}
      >
        <div className="modal-body stack">
          <div className="export-choices">
            <Choice
              label="Table"
              testId="export-table"
              value={table}
              options={tables}
              disabled={save.isPending}
              onChoose={(next) => {
                save.reset();
                setPicked(next);
                setUnticked(null);
              }}
            />
            <Choice
              label="Format"
              testId="export-format"
              value={format}
              options={formats.map((extension) => [extension, FORMATS[extension] ?? extension] as const)}
              disabled={formats.length < 2 || save.isPending}
              onChoose={setPreferred}
            />
          </div>
          <dl className="plan-facts export-facts">
            <Fact name="Filter" testId="export-filter">
              {filter ?? "None"}
              {filter !== filterInWords(filterOf(place)) && (
                <p className="muted small">Of the filter bar, only a client applies to the record.</p>
              )}
              {list?.search && (
                <p className="field-problem" data-testid="export-search">
                  The search for “{list.search}” does not apply. To export fewer rows, use the filter bar.
                </p>
              )}
            </Fact>
            {!planned.error && (
              <Fact name="Holds" testId="export-summary">
                <span className="strong" role="status" data-stale={planned.isPlaceholderData}>
                  {plan?.summary ?? "Counting…"}
                </span>
              </Fact>
            )}
          </dl>
          {planned.error && <FaultNotice fault={faultOf(planned.error)} onRetry={planned.refetch} />}
          {columns.length > 0 && (
            <div data-stale={planned.isPlaceholderData} inert={planned.isPlaceholderData}>
              <Columns columns={columns} dropped={dropped} onDropped={setUnticked} />
            </div>
          )}
          {save.error && <FaultNotice fault={faultOf(save.error)} />}
        </div>
        <FormFoot
          testId="export-submit"
          disabled={!plan || planned.isPlaceholderData || lacksColumns || save.isPending}
          problem={lacksColumns && "Choose at least one column."}
          cannotCancel={save.isPending}
          onCancel={onClose}
        >
          {save.isPending ? "Exporting…" : "Export…"}
        </FormFoot>
      </form>
    </Modal>
  );
}
