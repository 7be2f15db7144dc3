import { autocompletion } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { sql, StandardSQL } from "@codemirror/lang-sql";
import { syntaxHighlighting } from "@codemirror/language";
import { EditorView, keymap, placeholder } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { useEffect, useEffectEvent, useImperativeHandle, useRef, type Ref } from "react";

import type { SqlTable } from "../bindings";

export type Editing = { text: () => string; replace: (text: string) => void; insert: (text: string) => void };

type Props = { ref: Ref<Editing>; initial: string; tables: SqlTable[]; onRun: (text: string) => void };

/** It owns its text. Tab is left to move the focus. */
export default function SqlEditor({ ref, initial, tables, onRun }: Props) {
  const parent = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const kept = useRef(initial);
  const run = useEffectEvent(onRun);

  useEffect(() => {
    const schema = Object.fromEntries(tables.map(({ name, columns }) => [name, columns.map((column) => column.name)]));
    const usual = tables.find(({ rows }) => rows > 0)?.name ?? "forecasts";
    const runs = ({ state }: EditorView) => {
      run(state.doc.toString());
      return true;
    };
    const editor = new EditorView({
      parent: parent.current ?? undefined,
      doc: kept.current,
      extensions: [
        history(),
        keymap.of([{ key: "Mod-Enter", run: runs }, ...defaultKeymap, ...historyKeymap]),
        sql({ dialect: StandardSQL, schema, defaultTable: usual, upperCaseKeywords: true }),
        autocompletion(),
        syntaxHighlighting(classHighlighter),
        placeholder(`SELECT * FROM ${usual}`),
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({ "aria-label": "SQL", "data-testid": "sql-text" }),
      ],
    });
    view.current = editor;
    return () => {
      kept.current = editor.state.doc.toString();
      editor.destroy();
    };
  }, [tables]);

  useImperativeHandle(ref, () => ({
    text: () => view.current?.state.doc.toString() ?? "",
    replace: (insert) => view.current?.dispatch({ changes: { from: 0, to: view.current.state.doc.length, insert } }),
    insert: (text) => {
      view.current?.dispatch(view.current.state.replaceSelection(text));
      view.current?.focus();
    },
  }));

  return <div ref={parent} className="sql-editor" />;
}
