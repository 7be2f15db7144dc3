import { expect, test } from "vitest";

import { commandOfPress } from "./keys";

const plain = { ctrlKey: false, metaKey: false, altKey: false, shiftKey: false };

test("each platform has its own keys for back", () => {
  expect(commandOfPress({ ...plain, key: "ArrowLeft", altKey: true }, false)).toBe("back");
  expect(commandOfPress({ ...plain, key: "ArrowLeft", altKey: true }, true)).toBeUndefined();
  expect(commandOfPress({ ...plain, key: "[", metaKey: true }, true)).toBe("back");
});

test("typing is never a command", () => {
  expect(commandOfPress({ ...plain, key: "k", ctrlKey: true }, false)).toBe("palette");
  expect(commandOfPress({ ...plain, key: "k" }, false)).toBeUndefined();
  expect(commandOfPress({ ...plain, key: "k", ctrlKey: true }, true)).toBeUndefined();
  // AltGr arrives as Ctrl and Alt.
  expect(commandOfPress({ ...plain, key: "e", ctrlKey: true, altKey: true }, false)).toBeUndefined();
});
