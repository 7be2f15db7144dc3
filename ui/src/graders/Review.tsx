import "./review.css";

import { useMutation } from "@tanstack/react-query";
import { useState } from "react";

import { call, faultOf } from "../backend/call";
import { isLoading, useStoreQuery } from "../backend/reading";
import { refreshStatus } from "../backend/status";
import { commands, type Filter, type ReviewItem, type ReviewRequest } from "../bindings";
import { FaultNotice } from "../controls/FaultNotice";
import { counted, grouped } from "../controls/words";
import { LongText } from "../trace/LongText";
import { RunResponse } from "../trace/RunResponse";
import { Steps } from "../trace/Steps";
import { VerdictBar } from "./VerdictBar";

type Props = { filter: Filter; from: "Graders" | "Readiness"; onClose: () => void };

/** The queue: one answer at a time, with nothing of who gave it or of the grader's reasons. */
export function Review({ filter, from, onClose }: Props) {
  const [skipped, setSkipped] = useState(0);
  const [given, setGiven] = useState(0);
  const queue = useStoreQuery(["reviews", filter, skipped], () => call(commands.reviews(filter, skipped)));
  const review = useMutation({
    mutationFn: (request: ReviewRequest) => call(commands.review(request)),
    onSuccess: async () => {
      await refreshStatus();
      setGiven((before) => before + 1);
    },
  });
  const { items: [item] = [], total = 0 } = queue.data ?? {};
  // The last answer stays on screen until the next arrives, and must not take a verdict meant for that one.
  const busy = isLoading(queue) || review.isPending;
  const about =
    from === "Readiness"
      ? "A model failed each of these. Judge it for yourself. After 20, see whether Readiness needs more."
      : "The grader’s verdict and the system are hidden.";
  const tally = [given > 0 && `${grouped(given)} reviewed.`, skipped > 0 && `${grouped(skipped)} skipped.`];

  return (
    <div className="review" aria-busy={busy || undefined}>
      <header className="page-head with-actions">
        <div className="cluster">
          <button className="button" data-testid="review-close" onClick={onClose}>
            Back to {from}
          </button>
        </div>
        <h1 data-testid="review-waiting" aria-live="polite">
          {queue.data ? `${counted(total, "answer waits", "answers wait")} for a person.` : "Blind review"}
        </h1>
        <p className="muted">
          {about} {tally.filter(Boolean).join(" ")}
        </p>
      </header>
      {queue.isPending && <div className="skeleton" />}
      {queue.error && <FaultNotice fault={faultOf(queue.error)} onRetry={queue.refetch} />}
      {review.error && <FaultNotice fault={faultOf(review.error)} />}
      {item && (
        <section key={item.id} className="card review-card" data-stale={queue.isPlaceholderData}>
          <Answer item={item} />
          <VerdictBar
            busy={busy}
            onVerdict={(verdict, reason) => review.mutate({ id: item.id, verdict, reason })}
            onSkip={() => {
              review.reset();
              setSkipped(skipped + 1);
            }}
          />
        </section>
      )}
      {queue.data && !item && (
        <div className="empty" data-testid="review-done">
          <h1>{total === 0 ? "All reviewed" : "Only skipped answers are left"}</h1>
          <p className="muted">To take a verdict back, retract its batch under Data.</p>
          {total > 0 && (
            <button className="button" data-testid="review-again" onClick={() => setSkipped(0)}>
              Go through them again
            </button>
          )}
        </div>
      )}
    </div>
  );
}

function Answer({ item }: { item: ReviewItem }) {
  const { id, dataset, check, question, behaviour, request, transcript, abstention } = item;
  return (
    <div className="review-item" data-testid="review-item" data-id={id}>
      <header className="modal-head">
        <div>
          <h2>{question ?? `Does this answer pass the check “${check}”?`}</h2>
          <p className="muted small">{[check, dataset, behaviour].filter(Boolean).join(" · ")}</p>
        </div>
      </header>
      <div className="modal-body run" tabIndex={0} role="group" aria-label="The answer">
        {request && (
          <section className="run-section">
            <h3>The case asks</h3>
            <LongText text={request} />
          </section>
        )}
        <RunResponse run={{ response: null, abstention, transcript }} />
        <Steps steps={transcript?.steps ?? []} />
      </div>
    </div>
  );
}
