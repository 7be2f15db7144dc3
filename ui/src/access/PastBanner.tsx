import type { DecisionLine } from "../bindings";
import { Icon } from "../controls/Icon";

/** Above every view, so that an old figure is never taken for today's. */
export function PastBanner({ decision, onBack }: { decision: DecisionLine; onBack: () => void }) {
  const { authorship, choice, system } = decision;
  return (
    <div className="banner" role="status" data-testid="as-of">
      <Icon name="past" />
      <p>
        <b>As it stood on {authorship.at},</b> when {authorship.author} decided to {choice} {system}. Read-only.
      </p>
      <button className="button" data-testid="back-to-today" onClick={onBack}>
        Back to today
      </button>
    </div>
  );
}
