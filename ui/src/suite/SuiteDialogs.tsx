import { useState } from "react";

import type { Filter, ProgressInfo, StoreInfo } from "../bindings";
import { NO_FILTER } from "../filter/filter";
import type { Place } from "../shell/place";
import { CheckDialog } from "./CheckDialog";
import { BLANK_CHECK, BLANK_RUN } from "./forms";
import { RunDialog } from "./RunDialog";

export type SuiteDialog = "run" | "check";

type Props = {
  open: SuiteDialog | null;
  store: StoreInfo | null;
  filter: Filter;
  progress: ProgressInfo | null;
  onSaveExamples: () => void;
  onMove: (change: Partial<Place>) => void;
  onClose: () => void;
};

/** Always mounted, so that what was typed lasts until the window closes, and no longer. */
export function SuiteDialogs({ open, filter, onSaveExamples, onMove, ...shared }: Props) {
  const [run, setRun] = useState(BLANK_RUN);
  const [check, setCheck] = useState(BLANK_CHECK);
  const leaveFor = (change: Partial<Place>) => {
    onMove(change);
    shared.onClose();
  };
  if (open === null) return null;
  return open === "run" ? (
    <RunDialog
      {...shared}
      form={run}
      onEdit={(change) => setRun((before) => ({ ...before, ...change }))}
      onSaveExamples={onSaveExamples}
      // The filter might hide the new system.
      onShow={(focus) => leaveFor({ page: "runs", focus, filter: NO_FILTER })}
    />
  ) : (
    <CheckDialog
      {...shared}
      filter={filter}
      form={check}
      onEdit={(change) => setCheck((before) => ({ ...before, ...change }))}
      onShow={(page) => leaveFor({ page })}
    />
  );
}
