import { useMutation } from "@tanstack/react-query";

import { call } from "../backend/call";
import { commands, type ProgressInfo } from "../bindings";
import { Progress } from "../controls/Progress";
import { announceFailure } from "../controls/toasts";
import { grouped } from "../controls/words";

const STARTING: ProgressInfo = { stage: "Working", done: 0, total: 0 };

/** A dialog's foot while its work goes on. */
export function Working({ progress, testId }: { progress: ProgressInfo | null; testId: string }) {
  const stop = useMutation({ mutationFn: () => call(commands.cancel()), onError: announceFailure });
  const { stage, done, total } = progress ?? STARTING;
  const counts = total > 0 ? `: ${grouped(done)} of ${grouped(total)}` : "";
  return (
    <footer className="modal-foot">
      <Progress progress={{ stage: stop.isSuccess ? "Stopping" : stage + counts, done, total }} cancellable={false} />
      <button type="button" className="button" data-testid={testId} onClick={() => stop.mutate()}>
        Stop
      </button>
    </footer>
  );
}
