import { expect, test } from "vitest";

import { NO_FILTER } from "../filter/filter";
import { BLANK_CHECK, BLANK_RUN, commandOf, readCheck, readRun } from "./forms";

const least = { ...BLANK_RUN, suite: " s.toml ", program: "python3", evidence: "fixture" as const };

test("a line is one argument, whatever a shell would make of it", () => {
  expect(commandOf(" python3 ", 'my agent.py\r\n\n"$HOME" *\n')).toEqual(["python3", "my agent.py", '"$HOME" *']);
});

test("a run needs a suite, a program and a class, and leaves the defaults to Rust", () => {
  expect(readRun(BLANK_RUN).request).toBeUndefined();
  expect(readRun({ ...least, program: " " }).request).toBeUndefined();
  expect(readRun({ ...least, evidence: null }).need).toMatch("evidence");
  expect(readRun(least).request).toMatchObject({ suite: "s.toml", system: null, trials: null, cost_cap: null });
});

test("a cap that cannot be read is never taken for no cap", () => {
  for (const costCap of ["$5", "1,5", "-1", "1e999", "."]) expect(readRun({ ...least, costCap }).need).toMatch("cap");
  expect(readRun({ ...least, costCap: "0" }).request?.cost_cap).toBe(0);
  expect(readRun({ ...least, trials: "2.5" }).need).toMatch("Trials");
});

test("a grader is given whole or not at all", () => {
  const read = (change: Partial<typeof BLANK_CHECK>) => readCheck({ ...BLANK_CHECK, ...change }, NO_FILTER);
  expect(read({}).request?.grader).toBeNull();
  expect(read({ check: "tone" }).need).toMatch("program");
  expect(read({ program: "judge" }).need).toMatch("check");
  expect(read({ check: "tone", program: "judge", again: true }).request?.grader).toEqual({
    check: "tone",
    command: ["judge"],
    again: true,
  });
});
