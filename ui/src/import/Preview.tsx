import type { ImportReport } from "../bindings";
import { FaultNotice, ProblemTable } from "../controls/FaultNotice";
import { Icon } from "../controls/Icon";
import type { DryRun, Remedies } from "./useImport";

type Props = {
  dryRun: DryRun | undefined;
  checking: boolean;
  remedies: Remedies;
  onRemedies: (remedies: Remedies) => void;
};

export function Preview({ dryRun, checking, remedies, onRemedies }: Props) {
  const { report, fault } = dryRun ?? {};
  const correcting = remedies.reason !== null;
  return (
    <section className="import-preview stack" data-testid="import-preview" aria-busy={checking || undefined}>
      <h3>
        Preview <span className="muted">{checking && "Checking…"}</span>
      </h3>
      <div className="stack" data-stale={checking} aria-live="polite">
        {report && <Report report={report} />}
        {/* An unfinished mapping is the next step, not a failure. */}
        {fault?.code === "usage" ? (
          <div className="notice">
            <Icon name="info" />
            <div>
              <p>{fault.message}</p>
              {fault.hint && <p className="muted">{fault.hint}</p>}
            </div>
          </div>
        ) : (
          fault && <FaultNotice fault={fault} />
        )}
      </div>
      {/* A remedy stays once it is ticked, although the fault that offered it has gone. */}
      {(fault?.code === "bad_rows" || remedies.skipBad) && (
        <label className="remedy">
          <input
            type="checkbox"
            data-testid="import-skip-bad"
            checked={remedies.skipBad}
            onChange={(event) => onRemedies({ ...remedies, skipBad: event.target.checked })}
          />
          <span>
            <span className="strong">Skip the bad rows</span>
            <span className="muted small">The record notes how many were left out.</span>
          </span>
        </label>
      )}
      {(fault?.code === "conflict" || correcting) && (
        <label className="remedy">
          <input
            type="checkbox"
            data-testid="import-correct"
            checked={correcting}
            onChange={(event) => onRemedies({ ...remedies, reason: event.target.checked ? "" : null })}
          />
          <span>
            <span className="strong">Correct, with a reason</span>
            <span className="muted small">The new values count. The old ones stay visible in each row’s history.</span>
          </span>
        </label>
      )}
      {correcting && (
        <input
          className="input"
          data-testid="import-reason"
          aria-label="Reason for the correction"
          placeholder="Why the record was wrong"
          autoFocus
          value={remedies.reason ?? ""}
          onChange={(event) => onRemedies({ ...remedies, reason: event.target.value })}
        />
      )}
    </section>
  );
}

export function Report({ report }: { report: ImportReport }) {
  return (
    <>
      <div className="notice">
        <Icon name="check" />
        <div>
          {report.summary.map((sentence, index) => (
            <p key={index} className={index === 0 ? "strong" : undefined}>
              {sentence}
            </p>
          ))}
        </div>
      </div>
      {report.warnings.map((warning, index) => (
        <div key={index} className="notice">
          <Icon name="warning" />
          <p>{warning}</p>
        </div>
      ))}
      <ProblemTable problems={report.problems} />
    </>
  );
}
