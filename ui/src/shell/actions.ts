import { useMutation } from "@tanstack/react-query";
import { useState } from "react";

import { call } from "../backend/call";
import { refreshStatus } from "../backend/status";
import { commands, type ExportStatus, type Filter, type Inspection } from "../bindings";
import { announce, announceFailure } from "../controls/toasts";
import type { SuiteDialog } from "../suite/SuiteDialogs";

/** What the buttons, the menus, the palette and the shortcuts all do. */
export type Actions = {
  openStore: () => void;
  newStore: () => void;
  openDemo: () => void;
  importFile: () => void;
  importFolder: () => void;
  exportForecasts: (status: ExportStatus) => void;
  runSuite: () => void;
  checkRuns: () => void;
  saveExamples: () => void;
  backToToday: () => void;
};

type Setting = {
  filter: Filter;
  /** The window shows a past decision's snapshot. */
  pinned: boolean;
  onInspected: (inspection: Inspection) => void;
  onDialog: (dialog: SuiteDialog) => void;
  onToday: () => void;
};

export function useActions({ filter, pinned, onInspected, onDialog, onToday }: Setting) {
  const task = useMutation({
    mutationFn: (work: () => Promise<unknown>) => work(),
    onError: announceFailure,
    onSettled: refreshStatus,
  });

  // One at a time: most of these open a native dialog.
  const run = (work: () => Promise<unknown>) => {
    if (!task.isPending) task.mutate(work);
  };

  // One command shows the dialog and reads the choice, and reports no progress, so the window says that it is waiting.
  const [inspecting, setInspecting] = useState(false);
  const inspect = (choose: typeof commands.chooseImport) =>
    run(async () => {
      setInspecting(true);
      const inspection = await call(choose()).finally(() => setInspecting(false));
      if (inspection) onInspected(inspection);
    });

  // The native menu and the shortcuts cannot be greyed out, so they say why before a form is filled in for nothing.
  const writing = (act: () => void) =>
    pinned ? () => announceFailure("The past cannot be added to. Go back to today first.") : act;

  const actions: Actions = {
    openStore: () => run(() => call(commands.openStore())),
    newStore: () => run(() => call(commands.newStore())),
    openDemo: () => run(() => call(commands.openDemo())),
    importFile: writing(() => inspect(commands.chooseImport)),
    importFolder: writing(() => inspect(commands.chooseImportFolder)),
    exportForecasts: (status) =>
      run(async () => {
        const report = await call(commands.exportForecasts(filter, status));
        if (report) announce(report.summary, report.summary.includes(report.path) ? undefined : report.path);
      }),
    runSuite: writing(() => onDialog("run")),
    checkRuns: writing(() => onDialog("check")),
    backToToday: () => run(() => call(commands.reopen(null)).then(onToday)),
    saveExamples: () =>
      run(async () => {
        const said = await call(commands.saveExamples());
        if (said) announce("The example suites are in that folder.", said.join("\n"));
      }),
  };
  return { actions, working: task.isPending, inspecting };
}
