import "./graders.css";

import { useState } from "react";

import { useCanWrite } from "../backend/access";
import { call } from "../backend/call";
import { useReading, useStoreQuery } from "../backend/reading";
import { commands, type Grader } from "../bindings";
import { Icon } from "../controls/Icon";
import { QueryPage } from "../controls/QueryStatus";
import { useViewFocus } from "../controls/useViewFocus";
import { grouped } from "../controls/words";
import { isFiltering } from "../filter/filter";
import type { Actions } from "../shell/actions";
import { GraderList } from "./GraderList";
import { GraderRecord } from "./GraderRecord";
import { grouping, headline, keyOf, narrowed, onCheck } from "./listing";
import { Review } from "./Review";

export function GradersView({ actions, onClearFilter }: { actions: Actions; onClearFilter: () => void }) {
  const filter = narrowed(useReading().filter);
  const canWrite = useCanWrite();
  const [chosenKey, choose] = useState<string | null>(null);
  const [reviewing, setReviewing] = useState<Grader | "all" | null>(null);
  const answer = useStoreQuery(["graders", filter], () => call(commands.graders(filter)), reviewing === null);
  useViewFocus(reviewing);

  // In place of the record, not over it: counts that moved with each verdict would give the grader's away.
  if (reviewing && canWrite) {
    const queue = reviewing === "all" ? filter : onCheck(filter, reviewing);
    return <Review key={JSON.stringify(queue)} filter={queue} from="Graders" onClose={() => setReviewing(null)} />;
  }

  const { graders = [], waiting = 0 } = answer.data ?? {};
  const groups = grouping(graders);
  const chosen = graders.find((grader) => keyOf(grader) === chosenKey) ?? groups[0]?.[1][0];
  const reviewAll = canWrite && waiting > 0 && (
    <button className="button" data-testid="review-all" onClick={() => setReviewing("all")}>
      Review all {grouped(waiting)} waiting
    </button>
  );

  return (
    <QueryPage query={answer}>
      {chosen && (
        <>
          <header className="page-head with-actions">
            <div className="cluster">{reviewAll}</div>
            <h1 data-testid="headline">{headline(graders)}</h1>
            <p className="muted">
              A model is advisory until it passes its controls and agrees with people. It never fails a release alone.
            </p>
          </header>
          <div className="graders">
            <GraderList groups={groups} chosen={chosen} onChoose={(grader) => choose(keyOf(grader))} />
            <GraderRecord key={keyOf(chosen)} grader={chosen} onReview={() => setReviewing(chosen)} />
          </div>
        </>
      )}
      {answer.data && !chosen && (
        <div className="empty" data-testid="empty">
          <Icon name="graders" />
          <h1>{isFiltering(filter) ? "No grader under this filter" : "No grader to grade yet"}</h1>
          <p className="muted">
            A grader shows here once a model has judged runs, or a check has been tried on its controls.
            {canWrite &&
              " Import a log that a model graded, or check your runs with a grader of your own. The example suites include one."}
          </p>
          <div className="cluster">
            {isFiltering(filter) && (
              <button className="button" onClick={onClearFilter}>
                Clear the filter
              </button>
            )}
            {canWrite && (
              <>
                <button className="button primary" data-testid="check-runs" onClick={actions.checkRuns}>
                  Check runs…
                </button>
                <button className="button" onClick={actions.importFile}>
                  Import a file…
                </button>
                <button className="button" onClick={actions.saveExamples}>
                  Save the examples…
                </button>
              </>
            )}
            {reviewAll}
          </div>
        </div>
      )}
    </QueryPage>
  );
}
