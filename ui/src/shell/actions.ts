import { useMutation } from "@tanstack/react-query";
import { useState } from "react";

import { call } from "../backend/call";
import { refreshStatus } from "../backend/status";
import { commands, type Inspection } from "../bindings";
import { announce, announceFailure } from "../controls/toasts";
import type { SuiteDialog } from "../suite/SuiteDialogs";

/** What the buttons, the menus, the palette and the shortcuts all do. */
export type Actions = {
  openStore: () => void;
  newStore: () => void;
  openDemo: () => void;
  importFile: () => void;
  importFolder: () => void;
  exportTable: () => void;
  runSuite: () => void;
  checkRuns: () => void;
  saveExamples: () => void;
  backToToday: () => void;
  viewAs: (client: string | null) => void;
  connect: () => void;
  backUp: () => void;
  restore: () => void;
};

type Setting = {
  hasStore: boolean;
  /** Why nothing can be written, if that is so. */
  readOnly: string | null;
  onInspected: (inspection: Inspection) => void;
  onDialog: (dialog: SuiteDialog | "connect" | "export") => void;
  onToday: () => void;
};

export function useActions({ hasStore, readOnly, onInspected, onDialog, onToday }: Setting) {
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
  const writing = (act: () => void) => (readOnly === null ? act : () => announceFailure(readOnly));

  const saving = (command: typeof commands.backUp) => () =>
    run(async () => {
      const said = await call(command());
      if (said) announce(said);
    });

  const actions: Actions = {
    openStore: () => run(() => call(commands.openStore())),
    newStore: () => run(() => call(commands.newStore())),
    openDemo: () => run(() => call(commands.openDemo())),
    importFile: writing(() => inspect(commands.chooseImport)),
    importFolder: writing(() => inspect(commands.chooseImportFolder)),
    exportTable: () => (hasStore ? onDialog("export") : announceFailure("Open a store first.")),
    runSuite: writing(() => onDialog("run")),
    checkRuns: writing(() => onDialog("check")),
    backToToday: () => run(() => call(commands.reopen(null)).then(onToday)),
    viewAs: (client) => run(() => call(commands.viewAs(client))),
    connect: () => onDialog("connect"),
    backUp: saving(commands.backUp),
    restore: saving(commands.restore),
    saveExamples: () =>
      run(async () => {
        const said = await call(commands.saveExamples());
        if (said) announce("The example suites are in that folder.", said.join("\n"));
      }),
  };
  return { actions, working: task.isPending, inspecting };
}
