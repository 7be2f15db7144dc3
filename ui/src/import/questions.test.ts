import { expect, test } from "vitest";

import type { Inspection, Proposed } from "../bindings";
import { flagsOf } from "./flags";
import { assignments, proposedMapping } from "./mapping";
import { ambiguities, assuming, doubts, isAnswered, withNew } from "./questions";

const column = (role: string, value: string): Proposed => ({ role, value, fixed: false, why: "", doubtful: false });
const doubt = (role: string, value: string): Proposed => ({ role, value, fixed: true, why: "", doubtful: true });
const roles = ["score", "bullish_at", "bearish_at", "system", "date_order", "zone"];
const inspection: Inspection = {
  paths: ["a.csv"],
  name: "a.csv",
  table: "forecasts",
  rows: 3,
  columns: [],
  map: [],
  roles: roles.map((role) => ({
    role,
    label: role,
    help: "",
    several: true,
    common: true,
    settable: true,
    choices: [],
  })),
  native: false,
  format: null,
  store: "a",
  sheet: null,
  sheets: [],
  proposed: [column("score", "a"), column("score", "b"), doubt("bullish_at", "55"), doubt("bearish_at", "45")],
  remembered: false,
};
const mapping = proposedMapping(inspection);
const blank = { columns: [], value: "" };

test("sure proposals are filled in, and doubtful ones wait for an answer", () => {
  expect(assignments(inspection, mapping)).toEqual({
    map: ["a", "b"].map((value) => ({ role: "score", value })),
    set: [],
  });
  const questions = doubts(inspection, mapping);
  const confirmed = assuming(questions, mapping);
  const answered = [mapping, confirmed, { ...confirmed, bearish_at: blank }].map((one) =>
    questions.map((question) => isAnswered(question, one)),
  );
  expect(answered).toEqual([[false], [true], [false]]);
  expect(doubts(inspection, { score: blank })).toEqual([]);
});

test("last time's system is asked about, and may be declined", () => {
  const again = { ...inspection, remembered: true, proposed: [doubt("system", "v1")] };
  const questions = doubts(again, {});
  expect(questions.map(({ text }) => text)).toEqual(["Is the system the same as last time?"]);
  expect(questions.every((question) => isAnswered(question, { system: blank }))).toBe(true);
  expect(assignments(again, assuming(questions, { system: blank })).set).toEqual([]);
});

test("an ambiguity is asked once, and stays asked", () => {
  const problem = {
    file: "a",
    line: 2,
    column: "at",
    value: "1/2/26",
    expected: "a date (set date_order to dmy or mdy)",
  };
  const problems = { listed: [problem, problem], total: 2 };
  const asked = ambiguities(inspection, { fault: { code: "bad_rows", message: "", hint: null, problems } });
  expect(asked.map((question) => question.roles)).toEqual([["date_order"]]);
  expect(withNew(asked, asked)).toBe(asked);
  expect(withNew(asked, [])).toBe(asked);
});

test("flags are quoted for a shell", () => {
  const request = { paths: [], table: null, map: [], set: [], dry_run: false, skip_bad: true, correct: null };
  expect(flagsOf(["--as runs"], { ...request, sheet: "Al's $1" })).toBe("--as runs --sheet='Al'\\''s $1' --skip-bad");
});

test("a doubtful column is offered as a column", () => {
  const unsure = { ...inspection, proposed: [{ ...column("system", "who"), doubtful: true }] };
  const offered = assignments(unsure, assuming(doubts(unsure, {}), {}));
  expect(offered).toEqual({ map: [{ role: "system", value: "who" }], set: [] });
});
