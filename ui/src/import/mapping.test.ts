import { expect, test } from "vitest";

import type { Inspection, RoleInfo } from "../bindings";
import { arrangeRoles, assignments, withColumn, withValue, type Mapping } from "./mapping";

function role(name: string, fields: Partial<RoleInfo> = {}): RoleInfo {
  return { role: name, label: name, help: "", several: false, common: true, settable: true, choices: [], ...fields };
}

const question = role("question", { several: true });
const system = role("system", { common: false });
const inspection: Inspection = {
  paths: ["calls.csv"],
  name: "calls.csv",
  table: "forecasts",
  rows: 3,
  columns: [],
  map: [{ role: "system", value: "system" }],
  roles: [question, role("score"), role("evidence"), system, role("zone", { common: false }), role("bullish_at")],
  native: false,
  format: null,
  store: "a",
  sheet: null,
  sheets: [],
  proposed: [],
  remembered: false,
};
const blank = { columns: [], value: "" };
const names = (roles: RoleInfo[]) => roles.map((one) => one.role);

test("nothing is sent for an untouched mapping, and no evidence class is guessed", () => {
  expect(assignments(inspection, {})).toEqual({ map: [], set: [] });
});

test("a key of several columns keeps its order and has no repeats", () => {
  const source = ["state", "year", "state", ""].reduce((before, column) => withColumn(before, question, column), {
    columns: ["race"],
    value: "",
  });
  expect(assignments(inspection, { question: source }).map.map(({ value }) => value)).toEqual([
    "race",
    "state",
    "year",
  ]);
});

test("clearing a role stops its namesake column from taking it", () => {
  expect(assignments(inspection, { system: blank, score: blank }).map).toEqual([{ role: "system", value: "" }]);
});

test("a value and a column replace each other", () => {
  const fixed = withValue({ columns: ["system"], value: "" }, " v2 ");
  expect(assignments(inspection, { system: fixed })).toEqual({ map: [], set: [{ role: "system", value: "v2" }] });
  expect(withColumn(fixed, system, "model")).toEqual({ columns: ["model"], value: "" });
});

test("thresholds are shown and sent only with a score", () => {
  const alone: Mapping = { bullish_at: { columns: [], value: "4" } };
  const scored: Mapping = { ...alone, score: { columns: ["rating"], value: "" } };
  expect(names(arrangeRoles(inspection, alone).first)).toEqual(["question", "score"]);
  expect(names(arrangeRoles(inspection, scored).first)).toEqual(["question", "score", "bullish_at"]);
  expect(assignments(inspection, alone).set).toEqual([]);
  expect(assignments(inspection, scored).set).toEqual([{ role: "bullish_at", value: "4" }]);
});
