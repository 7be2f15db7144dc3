import "./import.css";
import "./guidance.css";

import { useMutation } from "@tanstack/react-query";
import { useEffect, useRef } from "react";

import { call, faultOf } from "../backend/call";
import { refreshStatus } from "../backend/status";
import { commands, type ImportReport, type Inspection } from "../bindings";
import type { ProgressInfo, TableKind } from "../bindings";
import { FaultNotice } from "../controls/FaultNotice";
import { Modal } from "../controls/Modal";
import { Progress } from "../controls/Progress";
import { Select } from "../controls/Select";
import { announce, announceFailure } from "../controls/toasts";
import { counted } from "../controls/words";
import { Asked } from "./Asked";
import { LogRoles } from "./LogRoles";
import { Preview, Report } from "./Preview";
import { Roles } from "./Roles";
import { chosenName, shapeOf } from "./shape";
import { useImport, type OnImported } from "./useImport";

const TABLES: { table: TableKind; label: string }[] = [
  { table: "forecasts", label: "Forecasts, and any outcomes" },
  { table: "outcomes", label: "Outcomes of earlier forecasts" },
  { table: "runs", label: "Runs of an agent on test cases" },
  { table: "prices", label: "Prices" },
  { table: "regimes", label: "Regimes by dated period" },
  { table: "reported", label: "Reported figures: metric, value and n" },
];

type Props = {
  chosen: Inspection;
  progress: ProgressInfo | null;
  onImported: OnImported;
  onReadiness: () => void;
  onClose: () => void;
};

export function ImportDialog({ chosen, progress, onImported, onReadiness, onClose }: Props) {
  const form = useImport(chosen, onImported);
  const { inspection, commit } = form;
  const shape = shapeOf(inspection);
  const roles = { inspection, mapping: form.mapping, onChange: form.setMapping };
  const { unanswered } = form;
  const next =
    unanswered > 0
      ? `Answer ${unanswered === 1 ? "the question" : `the ${unanswered} questions`} to import.`
      : form.hasBadRows
        ? "To import, settle the bad rows or choose to skip them."
        : "Nothing is stored until you import.";
  const close = () => {
    form.stopPreview().catch(announceFailure);
    onClose();
  };

  return (
    <Modal
      shape={commit.isSuccess || shape === "native" ? "dialog" : "wide"}
      title={`${commit.isSuccess ? "Imported" : "Import"} ${chosenName(inspection)}`}
      subtitle={`Into ${inspection.store}`}
      testId="import-dialog"
      guarded={!commit.isSuccess}
      // Closing now would hide the report of a write that goes on regardless. Cancel stops it.
      onClose={() => {
        if (!commit.isPending) close();
      }}
    >
      {commit.isSuccess ? (
        <Done report={commit.data} onReadiness={inspection.table === "runs" ? onReadiness : null} onClose={onClose} />
      ) : (
        <>
          <fieldset className="import-form" disabled={commit.isPending} aria-busy={commit.isPending || undefined}>
            {shape === "native" && (
              <p className="import-native muted">This file is in Backsight’s own format, so it needs no mapping.</p>
            )}
            {shape === "recognised" && <LogRoles {...roles} />}
            {shape === "table" && (
              <div className="import-mapping">
                {inspection.sheets.length > 1 && (
                  <label className="role">
                    <span className="role-name">
                      <span className="strong">Which sheet?</span>
                      <span className="muted small">{counted(inspection.sheets.length, "sheet")} hold a table</span>
                    </span>
                    <Select data-testid="import-sheet" value={form.sheet ?? ""} onChoose={form.setSheet}>
                      {inspection.sheets.map((sheet) => (
                        <option key={sheet} value={sheet}>
                          {sheet}
                        </option>
                      ))}
                    </Select>
                  </label>
                )}
                <Asked {...roles} questions={form.questions} />
                <label className="role">
                  <span className="role-name">
                    <span className="strong">What does it hold?</span>
                    <span className="muted small">
                      {counted(inspection.rows, "row")}, {counted(inspection.columns.length, "column")}
                    </span>
                  </span>
                  <Select
                    data-testid="import-table"
                    value={form.table}
                    onChoose={(value) =>
                      form.setTable(TABLES.find(({ table }) => table === value)?.table ?? form.table)
                    }
                  >
                    {TABLES.map(({ table, label }) => (
                      <option key={table} value={table}>
                        {label}
                      </option>
                    ))}
                  </Select>
                </label>
                <Roles {...roles} asked={form.questions.flatMap((question) => question.roles)} />
              </div>
            )}
            <Preview
              dryRun={form.preview}
              roles={inspection.roles}
              flags={form.flags}
              assumes={form.assumes}
              checking={form.checking}
              onCheckAgain={form.onCheckAgain}
              remedies={form.remedies}
              onRemedies={form.setRemedies}
            />
          </fieldset>
          <footer className="modal-foot">
            {progress ? (
              <Progress progress={progress} />
            ) : (
              <p className="muted" data-testid="import-next">
                {next}
              </p>
            )}
            <button className="button" disabled={commit.isPending} onClick={close}>
              Close
            </button>
            <button
              className="button primary"
              data-testid="import-submit"
              disabled={!form.ready}
              onClick={() => commit.mutate()}
            >
              {commit.isPending ? "Importing…" : "Import"}
            </button>
          </footer>
        </>
      )}
    </Modal>
  );
}

type DoneProps = { report: ImportReport; onReadiness: (() => void) | null; onClose: () => void };

function Done({ report, onReadiness, onClose }: DoneProps) {
  const { batch } = report;
  const done = useRef<HTMLButtonElement>(null);
  useEffect(() => done.current?.focus(), []);

  const undo = useMutation({
    mutationFn: (id: string) => call(commands.undoImport(id)),
    onSuccess: async ({ summary }) => {
      await refreshStatus();
      announce(summary);
      onClose();
    },
  });

  return (
    <>
      <div className="modal-body stack" data-testid="import-report" aria-busy={undo.isPending || undefined}>
        <Report report={report} />
        {onReadiness && (
          <p>
            Can it ship?{" "}
            <button className="link" data-testid="import-readiness" onClick={onReadiness}>
              See Readiness
            </button>
          </p>
        )}
        {undo.error && <FaultNotice fault={faultOf(undo.error)} />}
      </div>
      <footer className="modal-foot">
        <p className="muted">
          {batch !== null &&
            "Undo retracts this import, and withholds it from any client. The record keeps a note of both."}
        </p>
        {batch !== null && (
          <button
            className="button"
            data-testid="import-undo"
            disabled={undo.isPending}
            onClick={() => undo.mutate(batch)}
          >
            Undo
          </button>
        )}
        <button ref={done} className="button primary" data-testid="import-done" onClick={onClose}>
          Done
        </button>
      </footer>
    </>
  );
}
