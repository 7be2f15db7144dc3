import "./readiness.css";
import "./tasks.css";

import { useRef, useState, type ReactNode } from "react";

import { useCanWrite } from "../backend/access";
import { call, faultOf } from "../backend/call";
import { isLoading, useReading, useStoreQuery } from "../backend/reading";
import { commands, type Filter, type GateRequest } from "../bindings";
import { FaultNotice } from "../controls/FaultNotice";
import { useViewFocus } from "../controls/useViewFocus";
import { isOfForecasts } from "../figure/timed";
import { Review } from "../graders/Review";
import { useReleases } from "../plans/useReleases";
import { DecisionDrawer } from "./DecisionDrawer";
import { Decisions } from "./Decisions";
import { Gaps } from "./Gaps";
import { GatePickers } from "./GatePickers";
import { OpenFailures } from "./OpenFailures";
import { versionsBeside } from "./order";
import { Outlook } from "./Outlook";
import { PolicyDialog } from "./PolicyDialog";
import { Questions } from "./Questions";
import { Recommendation } from "./Recommendation";
import { Requirements } from "./Requirements";
import { Results } from "./Results";
import { SaveReport } from "./SaveReport";
import type { Task } from "./task";
import { TaskDialog } from "./TaskDialog";
import { Versions } from "./Versions";

type Props = {
  request: GateRequest;
  onRequest: (request: GateRequest) => void;
  onImport: () => void;
  empty: (need: string) => ReactNode;
};

export function ReadinessView({ request: asked, onRequest, onImport, empty }: Props) {
  const { as_of: past } = useReading().store;
  const canWrite = useCanWrite();
  const releases = useReleases();
  const { candidates = [], versions = [], policies = [], decisions = [] } = releases.data ?? {};
  // A retraction can take away the system that was chosen.
  const system = (candidates.find((candidate) => candidate.system === asked.system) ?? candidates[0])?.system ?? null;
  const request = system === asked.system ? asked : { system, policy: null, baseline: null };
  const isListed = releases.isSuccess && !releases.isPlaceholderData;
  const gate = useStoreQuery(["readiness", request], () => call(commands.readiness(request)), isListed);
  const readiness = gate.data;
  const isCurrent = Boolean(readiness) && !gate.isPlaceholderData;

  const [task, setTask] = useState<Task | null>(null);
  const [reviewing, setReviewing] = useState<Filter | null>(null);
  const [decision, setDecision] = useState<string | null>(null);
  const failed = [releases, gate].find((query) => query.error);
  const questions = useRef<HTMLFormElement>(null);
  const beside = versionsBeside(system ?? "", versions);
  const close = () => setTask(null);
  useViewFocus(reviewing);

  const begin = (next: Task) => {
    if (next.name === "questions") {
      questions.current?.querySelector<HTMLElement>("[type=radio]:enabled")?.focus();
      questions.current?.scrollIntoView({ block: "nearest" });
      return;
    }
    // The first candidate may be another by the time that the form is filled in. A new order is meant to change it.
    if (next.name !== "order" && system !== asked.system) onRequest(request);
    setTask(next);
  };

  if (reviewing && canWrite) return <Review filter={reviewing} from="Readiness" onClose={() => setReviewing(null)} />;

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
            onClick={() => begin({ name: "policy" })}
          >
            {canWrite && readiness === null && policies.length === 0 ? "Write a policy…" : "Policy…"}
          </button>
          <SaveReport request={request} decision={past?.system === system ? past.id : null} disabled={!isCurrent} />
          {canWrite && (
            <button
              className={readiness?.questions && readiness.recommendation === "hold" ? "button" : "button primary"}
              data-testid="decide"
              disabled={!isCurrent}
              onClick={() => begin({ name: "decide" })}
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
          <Recommendation readiness={readiness}>
            <Results
              results={readiness.results}
              onDeclare={(figure) =>
                begin({ name: "declare", dataset: figure.dataset, asks: isOfForecasts(figure) ? "both" : "evidence" })
              }
            />
          </Recommendation>
          {canWrite && readiness.questions && (
            <Questions
              key={readiness.questions.in_use}
              ref={questions}
              system={readiness.system}
              questions={readiness.questions}
              onWritten={() => onRequest({ system, policy: null, baseline: null })}
            />
          )}
          <div className="readiness-columns">
            <Requirements readiness={readiness} onTask={begin} />
            <Outlook readiness={readiness} onDecision={setDecision}>
              <Gaps gaps={readiness.gaps} onAccept={(dataset) => begin({ name: "gaps", dataset })} />
              <Versions system={readiness.system} versions={beside} onCorrect={() => begin({ name: "order" })} />
            </Outlook>
          </div>
        </div>
      )}
      {decisions.length > 0 && <Decisions decisions={decisions} onOpen={setDecision} />}
      {task && readiness && (
        <TaskDialog
          task={task}
          readiness={readiness}
          request={request}
          versions={beside}
          onReview={(filter) => {
            close();
            setReviewing(filter);
          }}
          onImport={() => {
            close();
            onImport();
          }}
          onClose={close}
        />
      )}
      {task?.name === "policy" && (
        <PolicyDialog
          readiness={readiness ?? null}
          against={request.baseline}
          unasked={task.unasked}
          policies={policies}
          onClose={close}
        />
      )}
      {decision !== null && <DecisionDrawer id={decision} onReopened={onRequest} onClose={() => setDecision(null)} />}
    </div>
  );
}
