import "./failures.css";

import { useMutation } from "@tanstack/react-query";

import { useCanWrite } from "../backend/access";
import { call } from "../backend/call";
import { useReading } from "../backend/reading";
import { commands } from "../bindings";
import { announceFailure } from "../controls/toasts";
import type { OpenedRow } from "../rows/HistoryDrawer";
import { FailureDialog } from "./FailureDialog";

/** Files a failure that was seen in one run or forecast. */
export function FileFailure({ row, asFoot = false }: { row: OpenedRow; asFoot?: boolean }) {
  // Once the store has moved on, the id may name another row.
  const outdated = useReading().store.revision !== row.store.revision;
  const draft = useMutation({
    mutationFn: () => call(commands.draftFailure(row.filter, row.table, row.id)),
    onError: announceFailure,
  });
  if (!useCanWrite()) return null;
  return (
    <div className={asFoot ? "modal-foot file-failure" : "card-action"} aria-busy={draft.isPending || undefined}>
      <button
        className="button"
        data-testid="file-failure"
        disabled={outdated}
        title={outdated ? "The record has changed. Open this again to file a failure." : undefined}
        onClick={() => draft.mutate()}
      >
        File a failure…
      </button>
      {draft.data && <FailureDialog failure={draft.data} onClose={draft.reset} />}
    </div>
  );
}
