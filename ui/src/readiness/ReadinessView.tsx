import "./readiness.css";

import { useState, type ReactNode } from "react";

import { useCanWrite } from "../backend/access";
import { call, faultOf } from "../backend/call";
import { isLoading, useReading, useStoreQuery } from "../backend/reading";
import { commands, type GateRequest } from "../bindings";
import { FaultNotice } from "../controls/FaultNotice";
import { DecideDialog } from "./DecideDialog";
import { DecisionDrawer } from "./DecisionDrawer";
import { Decisions } from "./Decisions";
import { GatePickers } from "./GatePickers";
import { OpenFailures } from "./OpenFailures";
import { Outlook } from "./Outlook";
import { PolicyDialog } from "./PolicyDialog";
import { Recommendation } from "./Recommendation";
import { Requirements } from "./Requirements";
import { SaveReport } from "./SaveReport";

type Props = { request: GateRequest; onRequest: (request: GateRequest) => void; empty: (need: string) => ReactNode };

export function ReadinessView({ request: asked, onRequest, empty }: Props) {
  const { as_of: past } = useReading().store;
  const canWrite = useCanWrite();
  const releases = useStoreQuery(["releases"], () => call(commands.releases()));
  const { candidates = [], policies = [], decisions = [] } = releases.data ?? {};
  // A retraction can take away the system that was chosen.
  const system = (candidates.find((candidate) => candidate.system === asked.system) ?? candidates[0])?.system ?? null;
  const request = system === asked.system ? asked : { system, policy: null, baseline: null };
  const isListed = releases.isSuccess && !releases.isPlaceholderData;
  const gate = useStoreQuery(["readiness", request], () => call(commands.readiness(request)), isListed);
  const readiness = gate.data;
  const isCurrent = Boolean(readiness) && !gate.isPlaceholderData;

  const [dialog, setDialog] = useState<"decide" | "policy" | null>(null);
  const [decision, setDecision] = useState<string | null>(null);
  const failed = [releases, gate].find((query) => query.error);

  return (
    <div className="stack readiness" data-testid="view-readiness" aria-busy={(!failed && isLoading(gate)) || undefined}>
      <header className="readiness-bar">
        {releases.data && (
          <GatePickers
            releases={releases.data}
            request={request}
            readiness={isCurrent && readiness ? readiness : null}
            onRequest={onRequest}
          />
        )}
        <div className="cluster card-action">
          <button
            className="button"
            data-testid="policy"
            disabled={readiness === undefined || gate.isPlaceholderData}
            onClick={() => setDialog("policy")}
          >
            {!canWrite || (readiness ? !readiness.is_default : policies.length > 0) ? "Policy…" : "Write a policy…"}
          </button>
          <SaveReport request={request} decision={past?.system === system ? past.id : null} disabled={!isCurrent} />
          {canWrite && (
            <button
              className="button primary"
              data-testid="decide"
              disabled={!isCurrent}
              onClick={() => {
                // The first candidate may be another by the time that the reason is written.
                onRequest(request);
                setDialog("decide");
              }}
            >
              Decide…
            </button>
          )}
        </div>
      </header>
      {failed && <FaultNotice fault={faultOf(failed.error)} onRetry={failed.refetch} />}
      {!failed && gate.isPending && <div className="skeleton" />}
      {readiness === null &&
        empty("Readiness needs a version to judge: import its runs or its forecasts. Until then, nothing can ship.")}
      {readiness && (
        <div className="stack" key={readiness.system} data-stale={gate.isPlaceholderData}>
          <OpenFailures failures={readiness.failures} />
          <Recommendation readiness={readiness} />
          <div className="readiness-columns">
            <Requirements readiness={readiness} />
            <Outlook readiness={readiness} onDecision={setDecision} />
          </div>
        </div>
      )}
      {decisions.length > 0 && <Decisions decisions={decisions} onOpen={setDecision} />}
      {dialog === "decide" && readiness && (
        <DecideDialog readiness={readiness} request={request} onClose={() => setDialog(null)} />
      )}
      {dialog === "policy" && (
        <PolicyDialog readiness={readiness ?? null} policies={policies} onClose={() => setDialog(null)} />
      )}
      {decision !== null && <DecisionDrawer id={decision} onReopened={onRequest} onClose={() => setDecision(null)} />}
    </div>
  );
}
