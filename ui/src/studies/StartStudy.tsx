import { useMutation } from "@tanstack/react-query";

import { useCanWrite } from "../backend/access";
import { call } from "../backend/call";
import { useReading } from "../backend/reading";
import { commands, type Figure } from "../bindings";
import { announceFailure } from "../controls/toasts";
import { announceRegistered } from "../plans/useRegister";
import { StudyDialog } from "./StudyDialog";

export function StartStudy({ figure }: { figure: Figure }) {
  const { filter } = useReading();
  // Keyed, so that having started a study of one population says nothing of the next that is shown here.
  const key = JSON.stringify([filter, figure.rows, figure.metric]);
  return useCanWrite() && <Offer key={key} figure={figure} />;
}

function Offer({ figure: { rows, metric } }: { figure: Figure }) {
  const { filter } = useReading();
  const start = useMutation({
    mutationFn: () => call(commands.startStudy(filter, rows, metric)),
    onSuccess: announceRegistered,
    onError: announceFailure,
  });
  const draft = useMutation({
    mutationFn: () => call(commands.draftStudy(filter, rows, metric)),
    onError: announceFailure,
  });

  if (start.isSuccess) {
    return (
      <p className="start-study muted" role="status" data-testid="study-started">
        A study of this is registered. Follow it in Studies.
      </p>
    );
  }
  return (
    <div className="start-study" aria-busy={start.isPending || draft.isPending || undefined}>
      <button
        className="link"
        data-testid="start-study"
        title="Registers an open-ended study of this population. Only new evidence will count."
        disabled={start.isPending}
        onClick={() => start.mutate()}
      >
        Start a study now
      </button>
      <button className="link" data-testid="draft-study" onClick={() => draft.mutate()}>
        Plan one first…
      </button>
      {draft.data && <StudyDialog study={draft.data} onClose={draft.reset} />}
    </div>
  );
}
