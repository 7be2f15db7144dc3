import { useMutation } from "@tanstack/react-query";

import { call, faultOf } from "../backend/call";
import { isLoading, useReading, useStoreQuery } from "../backend/reading";
import { refreshStatus } from "../backend/status";
import {
  commands,
  type DecisionDetail,
  type GateRequest,
  type RequirementSnapshot,
  type Reproduction,
} from "../bindings";
import { FaultNotice } from "../controls/FaultNotice";
import { Icon, type IconName } from "../controls/Icon";
import { Modal } from "../controls/Modal";
import { announceFailure } from "../controls/toasts";
import { AgainstGate } from "./Decisions";
import { State } from "./Outlook";
import { SaveReport } from "./SaveReport";
import { DECIDED } from "./wording";

type Props = { id: string; onReopened: (request: GateRequest) => void; onClose: () => void };

/** The question that the decision answered. */
function requestOf({ decision, now }: DecisionDetail): GateRequest {
  return { system: decision.system, policy: now.is_default ? null : decision.policy, baseline: now.baseline };
}

export function DecisionDrawer({ id, onReopened, onClose }: Props) {
  const isOpen = useReading().store.as_of?.id === id;
  const query = useStoreQuery(["decision", id], () => call(commands.decision(id)));
  const detail = query.data;
  const reopen = useMutation({
    mutationFn: async (request: GateRequest) => {
      await call(commands.reopen(id));
      await refreshStatus();
      onReopened(request);
      onClose();
    },
    onError: announceFailure,
  });
  const decision = detail?.decision;

  return (
    <Modal
      shape="reader"
      title={decision ? `${DECIDED[decision.choice]} ${decision.system}` : "Decision"}
      subtitle={
        decision && (
          <>
            {decision.authorship.author} · {decision.authorship.at} <AgainstGate decision={decision} />
          </>
        )
      }
      testId="decision-drawer"
      onClose={onClose}
    >
      <div
        className="modal-body stack decision"
        tabIndex={0}
        aria-busy={isLoading(query) || reopen.isPending || undefined}
      >
        {query.error && <FaultNotice fault={faultOf(query.error)} onRetry={query.refetch} />}
        {query.isPending && <div className="skeleton" />}
        {detail && <Detail detail={detail} />}
      </div>
      {detail && (
        <footer className="modal-foot">
          <SaveReport request={requestOf(detail)} decision={id} testId="decision-report" />
          <button
            className="button primary"
            data-testid="reopen"
            disabled={isOpen || reopen.isPending}
            onClick={() => reopen.mutate(requestOf(detail))}
          >
            Reopen as it stood
          </button>
        </footer>
      )}
    </Modal>
  );
}

const REPRODUCTIONS: Record<Reproduction, { icon: IconName; title: string; text: string }> = {
  reproduced: {
    icon: "check",
    title: "Reproduced.",
    text: "Worked out again from its snapshot, the result is the one that was stored.",
  },
  method_changed: {
    icon: "info",
    title: "The method has changed.",
    text: "Backsight now judges the same records by other rules. “Then” is what was stored; a reopened view will differ.",
  },
  differs: {
    icon: "warning",
    title: "It differs.",
    text: "The same method now gives another result from its snapshot, which should not happen. Verify the store under Data. “Then” is what was stored.",
  },
};

function Detail({ detail: { decision, reproduction, text, requirements, now } }: { detail: DecisionDetail }) {
  const said = REPRODUCTIONS[reproduction];
  const namesDataset = new Set(requirements.flatMap(({ dataset }) => dataset ?? [])).size > 1;
  return (
    <>
      <blockquote>{decision.authorship.reason}</blockquote>
      <div
        className={reproduction === "differs" ? "notice caution" : "notice"}
        data-testid="reproduced"
        data-reproduction={reproduction}
      >
        <Icon name={said.icon} />
        <p>
          <span className="strong">{said.title}</span> {said.text}
        </p>
      </div>
      <dl className="small">
        <dt>Policy</dt>
        <dd>{decision.policy}</dd>
        <dt>Held against</dt>
        <dd>{now.baseline ?? "No other version"}</dd>
        <dt>Method version</dt>
        <dd>{decision.method_version}</dd>
        <dt>Checkpoint</dt>
        <dd>
          <code>{decision.checkpoint}</code>
        </dd>
      </dl>
      {reproduction === "reproduced" && <p data-testid="decision-since">{text}</p>}
      <table className="table then-now">
        <thead>
          <tr>
            <th>Requirement</th>
            <th>Then</th>
            <th>Today, under the same policy</th>
          </tr>
        </thead>
        <tbody>
          <tr className="strong">
            <th scope="row">The gate</th>
            <td>{decision.headline}</td>
            <td>{now.headline}</td>
          </tr>
          {requirements.map((diff, index) => (
            <tr key={index} data-testid="shifted" data-changed={diff.changed}>
              <th scope="row">
                {diff.name} {namesDataset && diff.dataset !== null && <span className="muted">in {diff.dataset}</span>}
              </th>
              <Side snapshot={diff.then} />
              {diff.changed ? <Side snapshot={diff.now} /> : <td className="muted">The same</td>}
            </tr>
          ))}
        </tbody>
      </table>
    </>
  );
}

function Side({ snapshot }: { snapshot: RequirementSnapshot | null }) {
  return (
    <td>
      <State snapshot={snapshot} />{" "}
      {snapshot && snapshot.maturity !== "gate" && <span className="badge">Does not block</span>}
      {snapshot && <p className="muted small">{snapshot.reason}</p>}
    </td>
  );
}
