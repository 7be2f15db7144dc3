import "./trace.css";

import { faultOf } from "../backend/call";
import type { RunDetail } from "../bindings";
import { Disclosure } from "../controls/Disclosure";
import { FaultNotice } from "../controls/FaultNotice";
import { FileFailure } from "../failures/FileFailure";
import { HistoryBody, type OpenedRow } from "../rows/HistoryDrawer";
import { Glyph } from "../runs/Glyph";
import { lookOf, statusLabel } from "../runs/status";
import { LongText } from "./LongText";
import { RunResponse } from "./RunResponse";
import { Steps } from "./Steps";
import { useRun } from "./useRun";
import { Verdicts } from "./Verdicts";

/** One run: how it stands, what came back, who judged it, and how it got there. */
export function RunView({ row }: { row: OpenedRow }) {
  const { answer, outdated } = useRun(row);
  const { data: run } = answer;
  return (
    <div className="modal-body run" tabIndex={0} data-autofocus aria-busy={answer.isFetching || undefined}>
      {answer.isPending &&
        (outdated ? (
          <p className="rows-none">The record has changed. Close this and open the case again.</p>
        ) : (
          <div className="skeleton" />
        ))}
      {answer.error && <FaultNotice fault={faultOf(answer.error)} />}
      {run && (
        <>
          <Status run={run} row={row} />
          {run.request && (
            <section className="run-section">
              <h3>The case asks</h3>
              <LongText text={run.request} />
            </section>
          )}
          <RunResponse run={run} />
          <Verdicts verdicts={run.verdicts} />
          <Steps steps={run.transcript?.steps ?? []} />
          <section className="run-section history">
            {/* With no trace, the fields are all that there is to read. */}
            <Disclosure label="Fields and history" testId="run-history" startOpen={!run.transcript}>
              <HistoryBody history={run.history} />
            </Disclosure>
          </section>
        </>
      )}
    </div>
  );
}

function Status({ run, row }: { run: RunDetail; row: OpenedRow }) {
  const serious = run.verdicts.some((line) => line.serious && line.verdict === "fail" && line.aside === null);
  return (
    <section className="run-status" data-testid="run-status" data-status={run.status}>
      <div className="cluster">
        <Glyph look={lookOf(run.status, serious)} />
        <b>{statusLabel(run.status, serious)}</b>
        <span className="muted truncated">
          {[run.system, run.trial && `trial ${run.trial}`].filter(Boolean).join(" · ")}
        </span>
        <FileFailure row={row} />
      </div>
      {run.routing && <p data-testid="run-routing">{run.routing}</p>}
      {run.why && <LongText text={run.why} />}
    </section>
  );
}
