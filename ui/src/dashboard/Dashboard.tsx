import "./dashboard.css";

import { useEffect, useState, type ReactNode } from "react";

import { call, faultOf } from "../backend/call";
import { isLoading, useDimensions, useReading, useStoreQuery } from "../backend/reading";
import { commands, type Query, type SystemId, type View } from "../bindings";
import { FaultNotice } from "../controls/FaultNotice";
import { needsDimensions, resolved, sourceOf, type Choices } from "./choices";
import { Panel } from "./Panel";
import { SystemStrip } from "./SystemStrip";
import { VersusBar } from "./VersusBar";

type Props = {
  view: View;
  /** Buttons for beside the headline. */
  tools: ReactNode;
  focus: SystemId | null;
  choices: Choices;
  onFocus: (focus: SystemId) => void;
  onChoices: (choices: Choices) => void;
  /** Told what is on screen, so that its figures can be exported. */
  onShown: (query: Query | null) => void;
  empty: (need: string) => ReactNode;
};

export function Dashboard({ view, tools, focus, choices, onFocus, onChoices, onShown, empty }: Props) {
  const { filter } = useReading();
  const found = useDimensions();
  // Only the answer says which table a panel reads, so the pickers follow the last one.
  const [source, setSource] = useState(() => sourceOf(view, null));
  const dimensions = found.data?.[source] ?? [];
  const query: Query = { view, filter, focus, ...resolved(view, choices, dimensions, source === "reported") };

  // The answer keeps its query, so that the charts are always those of the panel on screen.
  const answer = useStoreQuery(
    ["dashboard", query],
    async () => ({ ...(await call(commands.dashboard(query))), query }),
    !(needsDimensions(view, choices) && isLoading(found)),
  );
  const { data } = answer;
  const read = data?.panel && !answer.isPlaceholderData ? sourceOf(view, data.panel) : source;
  if (read !== source) setSource(read);

  const shown = data?.panel ? data.query : null;
  useEffect(() => {
    onShown(shown);
    return () => onShown(null);
  }, [shown, onShown]);

  return (
    <div
      className="stack"
      data-stale={answer.isPlaceholderData}
      aria-busy={isLoading(answer) || isLoading(found) || undefined}
    >
      {view === "compare" && (
        <VersusBar
          chosen={query.versus}
          used={data?.panel?.versus ?? null}
          onChoose={(versus) => onChoices({ ...choices, versus })}
        />
      )}
      {answer.isPending && <Skeleton />}
      {answer.error && (
        <div className="card">
          <FaultNotice fault={faultOf(answer.error)} onRetry={answer.refetch} />
          {/* The pickers went with the panel, and one of them may be the cause. */}
          {Object.keys(choices).length > 0 && (
            <button className="button dashboard-reset" onClick={() => onChoices({})}>
              Reset this view
            </button>
          )}
        </div>
      )}
      {data && data.systems.length > 1 && (
        <SystemStrip systems={data.systems} selected={data.panel?.id ?? null} onSelect={onFocus} />
      )}
      {data?.panel && (
        <Panel
          panel={data.panel}
          tools={tools}
          drawn={data.query}
          picking={{ query, dimensions, onPick: (pick) => onChoices({ ...choices, ...pick }) }}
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
