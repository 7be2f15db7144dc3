import { useEffect } from "react";

import { call } from "../backend/call";
import { useStoreQuery } from "../backend/reading";
import { commands, type Figure, type Filter } from "../bindings";
import { announceFailure } from "../controls/toasts";
import { StudyDialog } from "./StudyDialog";

const LEAST_SIZE = 100;

type Props = { figure: Figure; filter: Filter; onClose: () => void };

/** The form for a study of a figure that starts now, and is judged once: on as many rows again as the figure has. */
export function FixedStudy({ figure: { rows, metric, n }, filter, onClose }: Props) {
  const { data: draft, error } = useStoreQuery(["draft-study", filter, rows, metric], () =>
    call(commands.draftStudy(filter, rows, metric)),
  );
  useEffect(() => {
    if (!error) return;
    announceFailure(error);
    onClose();
  }, [error, onClose]);
  if (!draft) return null;
  return <StudyDialog study={{ ...draft, starts_now: true, size: Math.max(LEAST_SIZE, n) }} onClose={onClose} />;
}
