import "./export.css";

import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";

import { call, faultOf } from "../backend/call";
import { isLoading, storeKey } from "../backend/reading";
import { commands, type ExportRequest, type Filter, type StoreInfo } from "../bindings";
import { FaultNotice } from "../controls/FaultNotice";
import { Field } from "../controls/Field";
import { Form } from "../controls/Form";
import { FormFoot } from "../controls/FormFoot";
import { Modal } from "../controls/Modal";
import { useObserved } from "../controls/observable";
import { announce } from "../controls/toasts";
import { filterInWords } from "../filter/words";
import { Fact } from "../plans/Fact";
import { Choice } from "../plans/fields";
import { shownList } from "../rows/shown";
import { Columns } from "./Columns";
import { unlisted } from "./tables";

const FORMATS: Partial<Record<string, string>> = {
  csv: "CSV",
  xlsx: "Excel",
  parquet: "Parquet",
  jsonl: "JSON Lines",
};

export type TableChoice = { id: string; name: string; request: ExportRequest };

type Props = {
  store: StoreInfo;
  title: string;
  choices: [TableChoice, ...TableChoice[]];
  first: string;
  /** The filter on screen, of which a table may take only part. */
  asked?: Filter;
  /** It is saved under a name, with these to show, and not written now. */
  saving?: Pick<ExportRequest, "query" | "grid" | "sql">;
  onClose: () => void;
};

export function ExportForm({ store, title, choices, first, asked, saving, onClose }: Props) {
  const [table, setTable] = useState(first);
  const [preferred, setPreferred] = useState("csv");
  const [unticked, setUnticked] = useState<string[] | null>(null);
  const [name, setName] = useState("");
  const { request } = choices.find(({ id }) => id === table) ?? choices[0];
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

  const chosen = { ...request, columns: kept.length < columns.length ? kept : [] };
  const save = useMutation({
    mutationFn: async () => {
      if (!saving) return (await call(commands.exportTable(chosen, format)))?.summary;
      return call(commands.saveView({ name, request: { ...chosen, ...saving }, format, out: null }));
    },
    onSuccess: (said) => {
      if (said === undefined) return;
      announce(said);
      onClose();
    },
  });

  const filter = filterInWords(request.filter);
  return (
    <Modal shape="form" title={title} testId="export-dialog" guarded locked={save.isPending} onClose={onClose}>
      <Form className="modal-form" busy={isLoading(planned) || save.isPending} onSubmit={() => save.mutate()}>
        <div className="modal-body stack">
          {saving && (
            <>
              <Field label="Name" data-testid="view-name" data-autofocus value={name} onEdit={setName} />
              <p className="muted small">
                It will be under Explore, in Saved views, to open again or to export as below.
              </p>
            </>
          )}
          <div className="export-choices">
            <Choice
              label="Table"
              testId="export-table"
              value={table}
              options={choices.map(({ id, name }) => [id, name] as const)}
              disabled={choices.length < 2 || save.isPending}
              onChoose={(next) => {
                save.reset();
                setTable(next);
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
              {request.search && <p>Only lines that hold “{request.search}”.</p>}
              {asked && filter !== filterInWords(asked) && (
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
          disabled={
            !plan ||
            planned.isPlaceholderData ||
            lacksColumns ||
            save.isPending ||
            (saving !== undefined && name.trim() === "")
          }
          problem={lacksColumns && "Choose at least one column."}
          cannotCancel={save.isPending}
          onCancel={onClose}
        >
          {saving ? "Save view" : save.isPending ? "Exporting…" : "Export…"}
        </FormFoot>
      </Form>
    </Modal>
  );
}
