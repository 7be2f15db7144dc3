const ON_MAC = typeof navigator !== "undefined" && navigator.userAgent.includes("Mac");

const COMMAND_OF_KEY = { K: "palette", O: "open", I: "import", E: "export", "/": "keys" };
const STEP_OF_MAC_KEY: Partial<Record<string, string>> = { "[": "back", "]": "forward" };
const STEP_OF_KEY: Partial<Record<string, string>> = { ArrowLeft: "back", ArrowRight: "forward" };

type Press = Pick<KeyboardEvent, "key" | "ctrlKey" | "metaKey" | "altKey" | "shiftKey">;

export function commandOfPress({ key, ctrlKey, metaKey, altKey, shiftKey }: Press, onMac = ON_MAC): string | undefined {
  // On macOS, Option and an arrow moves by a word.
  if (altKey) return onMac || ctrlKey || shiftKey ? undefined : STEP_OF_KEY[key];
  // Some layouts need Shift for the slash.
  if (!(onMac ? metaKey : ctrlKey) || (shiftKey && key !== "/")) return undefined;
  const command = Object.entries(COMMAND_OF_KEY).find(([known]) => known === key.toUpperCase())?.[1];
  return command ?? (onMac ? STEP_OF_MAC_KEY[key] : undefined);
}

export function withModifier(key: string): string {
  return ON_MAC ? `⌘${key}` : `Ctrl+${key}`;
}

/** A command's keys, as they are written on this platform. */
export function keysOf(command: string): string | undefined {
  if (command === "back") return ON_MAC ? "⌘[" : "Alt+Left";
  if (command === "forward") return ON_MAC ? "⌘]" : "Alt+Right";
  const key = Object.entries(COMMAND_OF_KEY).find(([, known]) => known === command)?.[0];
  return key && withModifier(key);
}
