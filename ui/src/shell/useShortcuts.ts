import { listen } from "@tauri-apps/api/event";
import { useEffect, useEffectEvent } from "react";

import { announceFailure } from "../controls/toasts";
import type { Command } from "./commands";
import { commandOfPress } from "./keys";

const COMMAND_OF_BUTTON: Partial<Record<number, string>> = { 3: "back", 4: "forward" };

/** Neither the store nor the view may change under a dialog, which may hold work. */
function isHeldBack({ id, group }: Command): boolean {
  if (group === "Theme" || id === "save-examples") return false;
  const harmless = group === "Views" || group === "Go" ? [] : ["palette", "drawer", "reader", "side"];
  return [...document.querySelectorAll<HTMLElement>(".modal")].some(
    ({ dataset }) => !harmless.includes(dataset.shape ?? ""),
  );
}

/** Runs commands from the keyboard, the mouse's side buttons and the native menu. */
export function useShortcuts(commands: Command[]) {
  const perform = useEffectEvent((id: string) => {
    const command = commands.find((known) => known.id === id);
    if (command && !isHeldBack(command)) command.run();
  });

  useEffect(() => {
    const onKey = (event: KeyboardEvent) => {
      const id = commandOfPress(event);
      if (!id) return;
      // A chart would take the arrow as its own.
      event.stopPropagation();
      event.preventDefault();
      if (!event.repeat) perform(id);
    };
    const onButton = (event: MouseEvent) => {
      const id = COMMAND_OF_BUTTON[event.button];
      if (!id) return;
      event.preventDefault();
      perform(id);
    };
    window.addEventListener("keydown", onKey, true);
    window.addEventListener("mouseup", onButton);
    const listening = listen<string>("menu", (event) => perform(event.payload)).catch(announceFailure);
    return () => {
      window.removeEventListener("keydown", onKey, true);
      window.removeEventListener("mouseup", onButton);
      void listening.then((stop) => stop?.());
    };
  }, []);
}
