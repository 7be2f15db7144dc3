import { useMutation } from "@tanstack/react-query";
import { useState } from "react";

import { whyReadOnly } from "../backend/access";
import { call, faultOf } from "../backend/call";
import { refreshStatus } from "../backend/status";
import { commands, type StoreInfo } from "../bindings";
import { announce, announceFailure } from "../controls/toasts";
import { markMissing, tlsOf } from "../recent/memory";
import { NO_SERVER, serverOf } from "../team/address";
import type { Dialog, PlainDialog } from "./Dialogs";
import { isOffered } from "./place";
import type { Page } from "./sections";
import { chooseTheme, type ThemeChoice } from "./theme";
import type { Navigation } from "./useNavigation";

/** What the buttons, the menus, the palette and the shortcuts all do. */
export type Actions = {
  show: (page: Page) => void;
  openDialog: (name: PlainDialog) => void;
  togglePalette: () => void;
  chooseTheme: (choice: ThemeChoice) => void;
  openStore: () => void;
  openRecent: (path: string) => void;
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
  store: StoreInfo | null;
  move: Navigation["move"];
  onDialog: (dialog: Dialog | null) => void;
  togglePalette: () => void;
};

export function useActions({ store, move, onDialog, togglePalette }: Setting) {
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
      if (inspection) onDialog({ name: "import", inspection });
    });

  // The native menu and the shortcuts cannot be greyed out, so they say why before a form is filled in for nothing.
  const readOnly = whyReadOnly(store);
  const ifWritable = (act: () => void) => (readOnly === null ? act : () => announceFailure(readOnly));
  const ifOpen = (act: () => void) => (store ? act() : announceFailure("Open a store first."));

  const saving = (command: typeof commands.backUp) => () =>
    run(async () => {
      const said = await call(command());
      if (said) announce(said);
    });

  const openDialog = (name: PlainDialog) => onDialog({ name });

  const openRecent = (path: string) => {
    // Its password was never kept, so a team store is opened through its form.
    const server = serverOf(path, tlsOf(path));
    if (server) {
      onDialog({ name: "connect", server });
      return;
    }
    run(async () => {
      try {
        await call(commands.openStoreAt(path));
        onDialog(null);
      } catch (error) {
        if (faultOf(error).code !== "no_store") throw error;
        markMissing(path);
        announceFailure(`${path} is no longer there. It may have been moved, or be on a drive that is not connected.`);
      }
    });
  };

  // The policy and the baseline were the reopened decision's.
  const onToday = () => move((place) => ({ ...place, gate: { ...place.gate, policy: null, baseline: null } }));

  const actions: Actions = {
    show: (page) =>
      ifOpen(() => (isOffered(store, page) ? move({ page }) : announceFailure("A client does not have that view."))),
    openDialog,
    togglePalette,
    chooseTheme,
    openRecent,
    openStore: () => run(() => call(commands.openStore())),
    newStore: () => run(() => call(commands.newStore())),
    openDemo: () => run(() => call(commands.openDemo())),
    importFile: ifWritable(() => inspect(commands.chooseImport)),
    importFolder: ifWritable(() => inspect(commands.chooseImportFolder)),
    exportTable: () => ifOpen(() => openDialog("export")),
    runSuite: ifWritable(() => openDialog("run")),
    checkRuns: ifWritable(() => openDialog("check")),
    backToToday: () => run(() => call(commands.reopen(null)).then(onToday)),
    viewAs: (client) => run(() => call(commands.viewAs(client))),
    connect: () => onDialog({ name: "connect", server: NO_SERVER }),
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
