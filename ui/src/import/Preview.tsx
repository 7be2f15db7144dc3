import type { Fault } from "../backend/call";
import { offers } from "../backend/remedies";
import type { ImportReport, RoleInfo } from "../bindings";
import { TellClients } from "../clients/TellClients";
import { Copyable } from "../controls/Copyable";
import { Disclosure } from "../controls/Disclosure";
import { Advice, FaultNotice, ProblemTable } from "../controls/FaultNotice";
import { Icon } from "../controls/Icon";
import { Counted, ReadRows } from "./ReadRows";
import type { Remedies } from "./useImport";
import type { DryRun } from "./usePreview";

type Props = {
  dryRun: DryRun | undefined;
  roles: RoleInfo[];
  flags: string | null;
  /** Questions are open. */
  asks: boolean;
  checking: boolean;
  /** Given when the preview speaks of earlier choices. */
  onCheckAgain: (() => void) | null;
  remedies: Remedies;
  onRemedies: (remedies: Remedies) => void;
};

type RemedyProps = { id: string; label: string; checked: boolean; onTick: (ticked: boolean) => void; children: string };

function Remedy({ id, label, checked, onTick, children }: RemedyProps) {
  return (
    <label className="remedy">
      <input type="checkbox" data-testid={id} checked={checked} onChange={(event) => onTick(event.target.checked)} />
      <span>
        <span className="strong">{label}</span>
        <span className="muted small">{children}</span>
      </span>
    </label>
  );
}

export function Preview({ dryRun, roles, flags, asks, checking, onCheckAgain, remedies, onRemedies }: Props) {
  const { report, fault } = dryRun ?? {};
  const correcting = remedies.reason !== null;
  return (
    <section className="import-preview stack" data-testid="import-preview" aria-busy={checking || undefined}>
      <h3>
        Preview <span className="muted">{checking && "Checking…"}</span>
      </h3>
      {onCheckAgain && (
        <p className="muted">
          This is from before your last change.{" "}
          <button className="link" data-testid="import-check" onClick={onCheckAgain}>
            Check again
          </button>
        </p>
      )}
      {checking && !dryRun && (
        <p className="muted">Reading all of it, and storing nothing. A large file takes a while.</p>
      )}
      <div className="stack" data-stale={checking || onCheckAgain !== null} aria-live="polite">
        {report && <Report report={report} blocked={report.skipped > 0 && !remedies.skipBad} />}
        {fault && <Refusal fault={fault} />}
        {asks && dryRun && !report && !fault && (
          <p className="muted">Once you have answered, this shows how the rows will be read and counted.</p>
        )}
      </div>
      {/* A remedy stays once it is ticked, although the fault that offered it has gone. */}
      {(offers(fault, "skip_bad_rows") || (report?.skipped ?? 0) > 0 || remedies.skipBad) && (
        <Remedy
          id="import-skip-bad"
          label="Skip the bad rows"
          checked={remedies.skipBad}
          onTick={(ticked) => onRemedies({ ...remedies, skipBad: ticked })}
        >
          The record notes how many were left out.
        </Remedy>
      )}
      {(offers(fault, "correct") || correcting) && (
        <Remedy
          id="import-correct"
          label="Correct, with a reason"
          checked={correcting}
          onTick={(ticked) => onRemedies({ ...remedies, reason: ticked ? "" : null })}
        >
          The new values count. The old ones stay visible in each row’s history.
        </Remedy>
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
      {offers(fault, "tell_clients") && (
        <Remedy
          id="import-tell"
          label="Tell the clients"
          checked={remedies.tellClients}
          onTick={(ticked) => onRemedies({ ...remedies, tellClients: ticked })}
        >
          They will be able to read it.
        </Remedy>
      )}
      {report && (
        <TellClients
          what={correcting ? "the reason, and any text beside the outcomes," : "the text beside the outcomes"}
          audiences={report.text_for}
          checked={remedies.tellClients}
          onChange={(tellClients) => onRemedies({ ...remedies, tellClients })}
        />
      )}
      {report && (
        <div className="stack" data-stale={checking || onCheckAgain !== null}>
          <Counted figures={report.figures} />
          {report.preview && <ReadRows preview={report.preview} roles={roles} />}
          {!isMarked(report) && <ProblemTable problems={report.problems} />}
          {flags !== null && (
            <div>
              <Disclosure label="The same on the command line" testId="import-command">
                <p className="muted small">
                  Put these after <code>backsight import FILE</code>.
                </p>
                <Copyable name="list of flags" text={flags} testId="import-flags" />
              </Disclosure>
            </div>
          )}
        </div>
      )}
    </section>
  );
}

/** Why there is no preview. */
export function Refusal({ fault }: { fault: Fault }) {
  if (fault.code !== "usage" && fault.code !== "cancelled") return <FaultNotice fault={fault} />;
  // An unfinished mapping is the next step, not a failure.
  return (
    <div className="notice">
      <Icon name="info" />
      <div>
        <p>{fault.message}</p>
        <Advice fault={fault} />
      </div>
    </div>
  );
}

/** Whether every bad row is among those shown with their cells. */
function isMarked({ preview, skipped }: ImportReport): boolean {
  return preview?.rows.filter(({ bad }) => bad).length === skipped;
}

/** `blocked` is for bad rows that nobody has chosen to skip. */
export function Report({ report, blocked = false }: { report: ImportReport; blocked?: boolean }) {
  return (
    <>
      <div className="notice">
        <Icon name={blocked ? "warning" : "check"} />
        <div>
          {report.summary.map((sentence, index) => (
            <p key={index} className={index === 0 ? "strong" : undefined}>
              {sentence}
            </p>
          ))}
          {report.formats.length > 0 && (
            <p className="muted" data-testid="import-formats">
              Read as: {report.formats.join(", ")}.
            </p>
          )}
        </div>
      </div>
      {report.warnings.map((warning, index) => (
        <div key={index} className="notice">
          <Icon name="warning" />
          <p>{warning}</p>
        </div>
      ))}
      {!report.dry_run && <ProblemTable problems={report.problems} />}
    </>
  );
}
