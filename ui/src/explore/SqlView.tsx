import "./explore.css";

import { lazy, Suspense, useEffect, useMemo, useRef } from "react";

import { call, faultOf } from "../backend/call";
import { isLoading, useReading, useStoreQuery } from "../backend/reading";
import { commands, type SqlTable } from "../bindings";
import { Disclosure } from "../controls/Disclosure";
import { FaultNotice } from "../controls/FaultNotice";
import { usePublished } from "../controls/observable";
import { announceFailure } from "../controls/toasts";
import { counted } from "../controls/words";
import { everyRow } from "../export/tables";
import { clientOnly } from "../filter/filter";
import { withModifier } from "../shell/keys";
import { examplesFor, quoted } from "./examples";
import { shownTable } from "./shown";
import type { Editing } from "./SqlEditor";
import { SqlResult } from "./SqlResult";

// The editor is a third of the window's code, which a launch need not wait for.
const SqlEditor = lazy(() => import("./SqlEditor"));

const NO_TABLES: SqlTable[] = [];

export function SqlView({ sql: text, onRun }: { sql: string; onRun: (sql: string) => void }) {
  const { filter } = useReading();
  const editor = useRef<Editing>(null);
  const scope = clientOnly(filter);
  const listing = useStoreQuery(["sql tables", scope], () => call(commands.queryTables(scope)));
  const tables = listing.data ?? NO_TABLES;
  const sql = useMemo(() => ({ text, seconds: null, megabytes: null }), [text]);
  const result = useStoreQuery(["sql", filter, text], () => call(commands.query(filter, sql)), text !== "");
  const hasResult = text !== "" && result.data !== undefined;
  const table = useMemo(() => (hasResult ? { ...everyRow("query", filter), sql } : null), [hasResult, filter, sql]);
  usePublished(shownTable, table);
  // Back, an example and a saved view all bring their own query.
  useEffect(() => {
    if (editor.current && editor.current.text().trim() !== text) editor.current.replace(text);
  }, [text]);

  const run = (typed: string) => {
    if (typed.trim() !== text) onRun(typed.trim());
    else if (result.error) void result.refetch();
  };

  return (
    <div className="stack" aria-busy={isLoading(listing) || result.isFetching || undefined}>
      <header className="page-head">
        <h1 data-testid="headline">Ask in SQL</h1>
        <p className="muted">
          A query reads the rows under the filter, and changes nothing. It is stopped after a minute, or at 4 GB of
          memory.
        </p>
      </header>
      <div className="sql-layout">
        <div className="stack">
          <section className="card stack">
            <Suspense fallback={<div className="sql-editor" aria-busy />}>
              <SqlEditor ref={editor} initial={text} tables={tables} onRun={run} />
            </Suspense>
            <div className="cluster">
              <button
                className="button primary"
                data-testid="sql-run"
                disabled={result.isFetching}
                onClick={() => run(editor.current?.text() ?? "")}
              >
                Run
              </button>
              {result.isFetching ? (
                <button
                  className="button"
                  data-testid="sql-cancel"
                  onClick={() => void call(commands.cancel()).catch(announceFailure)}
                >
                  Cancel
                </button>
              ) : (
                <kbd>{withModifier("Enter")}</kbd>
              )}
            </div>
            {result.error && <FaultNotice fault={faultOf(result.error)} />}
          </section>
          {text !== "" && result.data && (
            <div data-stale={result.isPlaceholderData}>
              <SqlResult page={result.data} />
            </div>
          )}
        </div>
        <aside className="card sql-guide" aria-label="Examples and columns">
          <h2>Examples</h2>
          {examplesFor(tables).map((example) => (
            <button
              key={example.name}
              className="link"
              data-testid="sql-example"
              onClick={() => {
                editor.current?.replace(example.sql);
                onRun(example.sql);
              }}
            >
              {example.name}
            </button>
          ))}
          <h2>Tables</h2>
          {listing.error && <FaultNotice fault={faultOf(listing.error)} onRetry={listing.refetch} />}
          {tables.map(({ name, rows, columns }) => (
            <Disclosure key={name} label={`${name}, ${counted(rows, "row")}`} testId={`sql-table-${name}`}>
              <ul className="sql-columns">
                {columns.map((column) => (
                  <li key={column.name}>
                    <button className="link truncated" onClick={() => editor.current?.insert(quoted(column.name))}>
                      {column.name}
                    </button>
                    <span className="muted small">{column.kind}</span>
                  </li>
                ))}
              </ul>
            </Disclosure>
          ))}
        </aside>
      </div>
    </div>
  );
}
