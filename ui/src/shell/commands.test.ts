import { expect, test } from "vitest";

import menu from "../../../src-tauri/src/menu.rs?raw";
import type { Actions } from "./actions";
import { commandsOf } from "./commands";
import { NOWHERE } from "./place";

const commands = commandsOf(null, { place: NOWHERE, move: () => undefined, back: null, forward: null }, {} as Actions);

function found(pattern: RegExp, text: string): string[] {
  return [...text.matchAll(pattern)].map((match) => match[1] ?? "");
}

test("the page has a command for every item of the native menu", () => {
  const items = found(/(?:\.text\(|keyed\(app, )"([a-z-]+)"/g, menu);
  expect(items).toContain("back");
  expect(items.filter((item) => !commands.some(({ id }) => id === item))).toEqual(["quit"]);
});

test("with no store open, the palette offers no view", () => {
  expect(commands.filter(({ group, offered }) => group === "Views" && offered)).toEqual([]);
});
