import { expect, test } from "vitest";

import { withoutFlags } from "./advice";

test.each([
  ["a probability from 0 to 1 (for percents, set unit to percent)", "a probability from 0 to 1"],
  ["It was late. Say which it is: --set zone=NAME.", "It was late."],
  ["Skip the bad rows (--skip-bad): the rest is taken.", "Skip the bad rows: the rest is taken."],
  ["Give it a name (--system), or a new round (--round).", "Give it a name, or a new round."],
  ["`backsight show queue` lists the open ones.", "Queue lists the open ones."],
  ["Its columns are a (--b) and c.", "Its columns are a (--b) and c."],
])("the window does not speak of flags: %s", (said, shown) => {
  expect(withoutFlags(said)).toBe(shown);
});
