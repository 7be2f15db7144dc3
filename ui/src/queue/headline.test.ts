import { expect, test } from "vitest";

import { headline } from "./headline";

test("the headline agrees with its counts", () => {
  expect(headline(3, 2)).toBe("3 claims wait for a person; 2 are overdue");
  expect(headline(3, 1)).toBe("3 claims wait for a person; 1 is overdue");
  expect(headline(1, 1)).toBe("1 claim waits for a person; it is overdue");
  expect(headline(2, 0)).toBe("2 claims wait for a person");
  expect(headline(0, 0)).toBe("No claim waits for a person");
});
