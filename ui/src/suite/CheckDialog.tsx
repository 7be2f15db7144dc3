import "./suite.css";

import { useMutation } from "@tanstack/react-query";

import { call, faultOf } from "../backend/call";
import { refreshStatus } from "../backend/status";
import { commands, type CheckRequest, type Filter, type ProgressInfo, type StoreInfo } from "../bindings";
import { FaultNotice } from "../controls/FaultNotice";
import { Modal } from "../controls/Modal";
import { isFiltering } from "../filter/filter";
import { CheckFields } from "./CheckFields";
import { readCheck, type CheckForm } from "./forms";
import { Outcome } from "./Outcome";
import { Working } from "./Working";

type Props = {
  store: StoreInfo | null;
  filter: Filter;
  progress: ProgressInfo | null;
  form: CheckForm;
  onEdit: (change: Partial<CheckForm>) => void;
  onShow: (page: "runs" | "graders") => void;
  onClose: () => void;
};

export function CheckDialog({ store, filter, progress, form, onEdit, onShow, onClose }: Props) {
  const check = useMutation({
    mutationFn: (request: CheckRequest) => call(commands.check(request)),
    onSettled: refreshStatus,
  });
  const { request, need } = readCheck(form, filter);
  const report = check.data;
  // A file is never brought into the demo.
  const bringsFile = (form.suite + form.profile).trim() !== "";
  const where = store && !(store.demo && bringsFile) ? store.name : "your default store";

  return (
    <Modal
      shape="form"
      title="Check runs"
      subtitle={`Applies the checks to ${isFiltering(filter) ? "the runs under the filter" : "every run"} in ${where}.`}
      testId="check-dialog"
      guarded
      locked={check.isPending}
      onClose={onClose}
    >
      {report ? (
        <>
          <div className="modal-body stack" data-testid="check-report">
            <Outcome
              summary={report.summary}

              whole={report.controls_wrong.length + report.not_run.length === 0}
            />
          </div>
          <footer className="modal-foot">
            <p>
              <button className="link" data-testid="check-back" onClick={check.reset}>
                Back to the form
              </button>
            </p>
            <button className="button" data-testid="check-show-graders" onClick={() => onShow("graders")}>
              Show the graders
            </button>
            <button className="button primary" data-testid="check-show" autoFocus onClick={() => onShow("runs")}>
              Show the runs
            </button>
          </footer>
        </>
      ) : (
        <>
          <div className="modal-body" aria-busy={check.isPending || undefined}>
            <fieldset className="suite-fields" disabled={check.isPending}>
              <CheckFields form={form} onEdit={onEdit} />
            </fieldset>
          </div>
          {check.error && (
            <div className="suite-fault">
              <FaultNotice fault={faultOf(check.error)} />
            </div>
          )}
          {check.isPending ? (
            <Working progress={progress} testId="check-stop" />
          ) : (
            <footer className="modal-foot">
              <span className="muted small">{need}</span>
              <button className="button" onClick={onClose}>
                Cancel
              </button>
              <button
                className="button primary"
                data-testid="check-submit"
                disabled={!request}
                onClick={() => request && check.mutate(request)}
              >
                Check
              </button>
            </footer>
          )}
        </>
      )}
    </Modal>
  );
}
