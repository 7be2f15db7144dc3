import { expect, test } from "vitest";

import { heats } from "./heat";

test("a cell with no interval neither has a colour nor stretches the scale", () => {
  const cells = [0.4, 0.5, 0.6].map((value) => ({ value, interval: {} }));
  expect(heats([...cells, { value: 1, interval: null }])).toEqual([0, 0.5, 1, null]);
  expect(heats([...cells.slice(0, 1), ...cells.slice(0, 1)])).toEqual([null, null]);
});
