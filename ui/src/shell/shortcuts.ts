import { listen } from "@tauri-apps/api/event";
import { useEffect, useEffectEvent } from "react";

import { announceFailure } from "../controls/toasts";
import type { Actions } from "./actions";

const onMac = navigator.userAgent.includes("Mac");
const COMMAND_OF_KEY: Partial<Record<string, string>> = { k: "palette", o: "open", i: "import", e: "export" };

export function shortcut(key: string): string {
  return onMac ? `⌘${key}` : `Ctrl+${key}`;
}

/** Keys and the native menu. Both are off while `enabled` is false, so that a store never changes under a dialog. */
export function useShortcuts(actions: Actions, togglePalette: () => void, enabled: boolean) {
  const perform = useEffectEvent((command: string) => {
    const handlers: Partial<Record<string, () => void>> = {
      palette: togglePalette,
      open: actions.openStore,
      new: actions.newStore,
      demo: actions.openDemo,
      connect: actions.connect,
      "back-up": actions.backUp,
      restore: actions.restore,
      import: actions.importFile,
      "import-folder": actions.importFolder,
      "run-suite": actions.runSuite,
      check: actions.checkRuns,
      "save-examples": actions.saveExamples,
      export: actions.exportTable,
    };
    if (enabled || command === "save-examples") handlers[command]?.();
  });

  useEffect(() => {
    const onKey = (event: KeyboardEvent) => {
      if (!(onMac ? event.metaKey : event.ctrlKey) || event.altKey || event.shiftKey) return;
      const command = COMMAND_OF_KEY[event.key.toLowerCase()];
      if (!command) return;
      event.preventDefault();
      if (!event.repeat) perform(command);
    };
    window.addEventListener("keydown", onKey);
    const listening = listen<string>("menu", (event) => perform(event.payload)).catch(announceFailure);
    return () => {
      window.removeEventListener("keydown", onKey);
      void listening.then((stop) => stop?.());
    };
  }, []);
}
