import "./import.css";
import "./guidance.css";

import { useMutation } from "@tanstack/react-query";
import { useEffect, useRef } from "react";

import { call, faultOf } from "../backend/call";
import { refreshStatus } from "../backend/status";
import { commands, type ImportReport, type Inspection, type ProgressInfo } from "../bindings";
import { FaultNotice } from "../controls/FaultNotice";
import { Modal } from "../controls/Modal";
import { Progress } from "../controls/Progress";
import { Select } from "../controls/Select";
import { announce, announceFailure } from "../controls/toasts";
import { keepings } from "./keeping";
import { Preview, Refusal, Report } from "./Preview";
import { Reading } from "./Reading";
import { Sentence } from "./Sentence";
import { chosenName, shapeOf } from "./shape";
import { useImport, type ImportForm, type OnImported } from "./useImport";

type Props = {
  chosen: Inspection;
  progress: ProgressInfo | null;
  onImported: OnImported;
  onReadiness: () => void;
  onClose: () => void;
};

function nextStep({ unanswered, hasBadRows }: ImportForm): string {
  if (unanswered === 1) return "Answer the question to import.";
  if (unanswered > 1) return `Answer the ${unanswered} questions to import.`;
  return hasBadRows ? "To import, settle the bad rows or choose to skip them." : "Nothing is stored until you import.";
}

export function ImportDialog({ chosen, progress, onImported, onReadiness, onClose }: Props) {
  const form = useImport(chosen, onImported);
  const { inspection, commit, unanswered } = form;
  const shape = shapeOf(inspection);

  const close = () => {
    form.stopPreview().catch(announceFailure);
    onClose();
  };

  return (
    <Modal
      shape={commit.isSuccess || shape === "native" || shape === "unopened" ? "dialog" : "wide"}
      title={`${commit.isSuccess ? "Imported" : "Import"} ${chosenName(inspection)}`}
      subtitle={inspection.store && `Into ${inspection.store}`}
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
          {inspection.sentence.length > 0 && (
            <p
              className="import-sentence"
              data-testid="import-sentence"
              data-stale={form.checking || form.onCheckAgain !== null}
            >
              {unanswered > 0 && <span className="muted">So far: </span>}
              <Sentence phrases={inspection.sentence} />
            </p>
          )}
          <fieldset className="import-form" disabled={commit.isPending} aria-busy={commit.isPending || undefined}>
            {shape === "unopened" && form.preview?.fault && (
              <div className="import-unopened">
                <Refusal fault={form.preview.fault} />
              </div>
            )}
            <Reading form={form} />
            {shape !== "unopened" && (
              <Preview
                dryRun={form.preview}
                roles={inspection.roles}
                flags={form.flags}
                asks={unanswered > 0}
                checking={form.checking}
                onCheckAgain={form.onCheckAgain}
                remedies={form.remedies}
                onRemedies={form.setRemedies}
              />
            )}
          </fieldset>
          <footer className="modal-foot">
            {progress ? (
              <Progress progress={progress} />
            ) : (
              <p className="muted" data-testid="import-next">
                {nextStep(form)}
              </p>
            )}
            <Select
              aria-label="Keep as a source"
              data-testid="import-keep"
              disabled={commit.isPending}
              value={JSON.stringify(form.keep)}
              onChoose={(paths) => form.setKeep(JSON.parse(paths) as string[])}
            >
              {keepings(chosen.paths).map(({ label, paths }) => (
                <option key={label} value={JSON.stringify(paths)}>
                  {label}
                </option>
              ))}
            </Select>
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
