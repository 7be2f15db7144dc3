import "./suite.css";

import { useMutation } from "@tanstack/react-query";

import { call, faultOf } from "../backend/call";
import { refreshStatus } from "../backend/status";
import { commands, type ProgressInfo, type RunRequest, type StoreInfo, type SystemId } from "../bindings";
import { FaultNotice } from "../controls/FaultNotice";
import { Field } from "../controls/Field";
import { Modal } from "../controls/Modal";
import { isMisshapen, readRun, type RunForm } from "./forms";
import { Outcome } from "./Outcome";
import { RunFields } from "./RunFields";
import { Working } from "./Working";

type Props = {
  store: StoreInfo | null;
  progress: ProgressInfo | null;
  form: RunForm;
  onEdit: (change: Partial<RunForm>) => void;
  onSaveExamples: () => void;
  onShow: (focus: SystemId | null) => void;
  onClose: () => void;
};

export function RunDialog({ store, progress, form, onEdit, onSaveExamples, onShow, onClose }: Props) {
  const run = useMutation({
    mutationFn: (request: RunRequest) => call(commands.runSuite(request)),
    onSettled: refreshStatus,
  });
  const { request, need } = readRun(form);
  const start = () => request && run.mutate(request);
  const report = run.data;
  const fault = run.error && faultOf(run.error);
  const stopped = fault?.code === "cancelled" ? fault : null;
  const unfinished = stopped !== null || (report?.missing ?? 0) > 0;

  return (
    <Modal
      shape="form"
      title="Run a suite"
      subtitle={`The agent runs on this computer, as you. Its runs go to ${store && !store.demo ? store.name : "your default store"}.`}
      testId="run-dialog"
      guarded
      locked={run.isPending}
      onClose={onClose}
    >
      {report || stopped ? (
        <>
          <div className="modal-body stack" data-testid="run-report">
            <Outcome
              summary={report?.summary ?? [stopped?.message ?? ""]}

              whole={!unfinished && report?.errors === 0}
            />
            {report && unfinished && run.variables.cost_cap !== null && (
              <Field
                label="Cost cap, counting what is already spent"
                data-testid="run-cost-cap"
                placeholder="None"
                aria-invalid={isMisshapen("costCap", form.costCap)}
                value={form.costCap}
                onEdit={(costCap) => onEdit({ costCap })}
              />
            )}
          </div>
          <footer className="modal-foot">
            <p>
              <button className="link" data-testid="run-back" onClick={run.reset}>
                Back to the form
              </button>
            </p>
            <button
              className={unfinished ? "button" : "button primary"}
              data-testid="run-show"
              autoFocus
              onClick={() => onShow(report ? { dataset: report.dataset, system: report.system } : null)}
            >
              Show the runs
            </button>
            {unfinished && (
              <button className="button primary" data-testid="run-resume" disabled={!request} onClick={start}>
                Resume
              </button>
            )}
          </footer>
        </>
      ) : (
        <>
          {/* Not a form: Enter in a field must not start a program. */}
          <div className="modal-body" aria-busy={run.isPending || undefined}>
            <fieldset className="suite-fields" disabled={run.isPending}>
              <RunFields form={form} onEdit={onEdit} />
            </fieldset>
          </div>
          {fault && (
            <div className="suite-fault">
              <FaultNotice fault={fault} />
            </div>
          )}
          {run.isPending ? (
            <Working progress={progress} testId="run-stop" />
          ) : (
            <footer className="modal-foot">
              <p>
                <button className="link" data-testid="save-examples" onClick={onSaveExamples}>
                  Save the example suites…
                </button>
              </p>
              <span className="muted small">{need}</span>
              <button className="button" onClick={onClose}>
                Cancel
              </button>
              <button className="button primary" data-testid="run-submit" disabled={!request} onClick={start}>
                Run
              </button>
            </footer>
          )}
        </>
      )}
    </Modal>
  );
}
