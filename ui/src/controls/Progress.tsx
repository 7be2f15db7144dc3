import { call } from "../backend/call";
import { commands, type ProgressInfo } from "../bindings";
import { announceFailure } from "./toasts";
import { capitalised } from "./words";

type Props = { progress: ProgressInfo; cancellable?: boolean };

export function Progress({ progress: { stage, done, total }, cancellable = true }: Props) {
  const known = total > 0;
  return (
    <div className="progress" data-testid="progress">
      <span className="truncated">{capitalised(stage)}</span>
      <div
        className="progress-track"
        role="progressbar"
        aria-label={stage}
        aria-valuenow={known ? done : undefined}
        aria-valuemax={known ? total : undefined}
        data-known={known}
      >
        <div style={known ? { width: `${(100 * done) / total}%` } : undefined} />
      </div>
      {cancellable && (
        <button className="link" onClick={() => void call(commands.cancel()).catch(announceFailure)}>
          Cancel
        </button>
      )}
    </div>
  );
}
