import "./dashboard.css";

import type { ReactNode } from "react";

import { faultOf } from "../backend/call";
import type { SystemId, Versus, View } from "../bindings";
import { FaultNotice } from "../controls/FaultNotice";
import { usePublished } from "../controls/observable";
import type { Choices } from "./choices";
import { Leaderboard } from "./Leaderboard";
import { Panel } from "./Panel";
import { shownQuery } from "./shown";
import { useDashboard } from "./useDashboard";
import { VersusBar } from "./VersusBar";

type Props = {
  view: View;
  /** Buttons for beside the headline. */
  tools: ReactNode;
  focus: SystemId | null;
  choices: Choices;
  onFocus: (focus: SystemId) => void;
  onCompare: (versus: Versus) => void;
  onChoices: (choices: Choices) => void;
  empty: (need: string) => ReactNode;
};

export function Dashboard({ view, tools, focus, choices, onFocus, onCompare, onChoices, empty }: Props) {
  const { query, dimensions, relist, answer, error, busy } = useDashboard(view, focus, choices);
  const { data } = answer;
  usePublished(shownQuery, data?.panel ? data.query : null);

  return (
    <div className="stack" data-stale={answer.isPlaceholderData} aria-busy={busy || undefined}>
      {view === "compare" && (
        <VersusBar
          chosen={query.versus}
          used={data?.panel?.versus ?? null}
          onChoose={(versus) => onChoices({ ...choices, versus })}
        />
      )}
      {!data && !error && <Skeleton />}
      {error && (
        <div className="card">
          <FaultNotice fault={faultOf(error)} onRetry={answer.refetch} />
          {/* The pickers went with the panel, and one of them may be the cause. */}
          {Object.keys(choices).length > 0 && (
            <button className="button dashboard-reset" onClick={() => onChoices({})}>
              Reset this view
            </button>
          )}
        </div>
      )}
      {data?.panel && view === "leaderboard" && (
        <Leaderboard
          panel={data.panel}
          boards={data.systems}
          drawn={data.query}
          onFocus={onFocus}
          onCompare={onCompare}
        />
      )}
      {data?.panel && view !== "leaderboard" && (
        <Panel
          panel={data.panel}
          tools={tools}
          systems={data.systems}
          onFocus={onFocus}
          drawn={data.query}
          picking={{ query, dimensions, onApproach: relist, onPick: (pick) => onChoices({ ...choices, ...pick }) }}
        />
      )}
      {data && !data.panel && empty(data.empty ?? "")}
    </div>
  );
}

function Skeleton() {
  return (
    <>
      <div className="skeleton" style={{ height: 48, width: "55%" }} />
      <div className="skeleton" style={{ height: 200 }} />
      <div className="skeleton" style={{ height: 320 }} />
    </>
  );
}
