import { expect, test } from "vitest";

import type { Action } from "../bindings";
import { folded } from "./folds";

const batch = (action: Action, retracted: string | null = null) => ({
  action,
  author: "a",
  retracted,
  invalid: null,
  notes: [],
});
const many = (count: number, action: Action) => Array.from({ length: count }, () => batch(action));
const sizes = (batches: ReturnType<typeof batch>[]) => folded(batches).map(({ length }) => length);

test("stretches of runs and of reviews fold, and nothing else does", () => {
  expect(sizes([...many(4, "run"), ...many(3, "review"), ...many(3, "import")])).toEqual([4, 3, 1, 1, 1]);
});

test("a retracted batch is never hidden, and a short stretch is not folded", () => {
  expect(sizes([...many(3, "run"), batch("run", "a slip"), ...many(2, "run")])).toEqual([3, 1, 1, 1]);
});
