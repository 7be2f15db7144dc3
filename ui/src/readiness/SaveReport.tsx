import { useMutation } from "@tanstack/react-query";

import { call } from "../backend/call";
import { commands, type GateRequest } from "../bindings";
import { announce, announceFailure } from "../controls/toasts";

type Props = { request: GateRequest; decision: string | null; disabled?: boolean; testId?: string };

export function SaveReport({ request, decision, disabled = false, testId = "save-report" }: Props) {
  const save = useMutation({
    mutationFn: () => call(commands.saveReport(request, decision)),
    onSuccess: (path) => {
      if (path !== null) announce("Saved the report.", path);
    },
    onError: announceFailure,
  });
  return (
    <button className="button" data-testid={testId} disabled={disabled || save.isPending} onClick={() => save.mutate()}>
      Save report…
    </button>
  );
}
