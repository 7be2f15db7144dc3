import { expect, test } from "vitest";

import type { Inspection } from "../bindings";
import { chosenName, fittingPages, landing, shapeOf } from "./shape";

const table: Inspection = {
  paths: ["/logs/a.csv"],
  name: "a.csv",
  table: "runs",
  rows: 3,
  columns: [],
  map: [],
  roles: [],
  native: false,
  format: null,
  store: "a",
  sheet: null,
  sheets: [],
  proposed: [],
  remembered: false,
};
const log: Inspection = { ...table, native: true, format: "JUnit XML" };

test("a log is neither a table to map nor a file that takes nothing", () => {
  expect([table, log, { ...table, native: true }].map(shapeOf)).toEqual(["table", "recognised", "native"]);
});

test("a folder is named, and not its first file", () => {
  expect(chosenName(table)).toBe("a.csv");
  expect(chosenName({ paths: ["C:\\evals\\logs\\"], name: "a.csv" })).toBe("the folder logs");
  expect(chosenName({ paths: ["a.csv", "b.csv"], name: "a.csv" })).toBe("a.csv and 1 other file");
});

test("runs lead to Runs, unless nothing judged them", () => {
  expect(fittingPages(log, {})[0]).toBe("runs");
  expect(fittingPages(table, {})[0]).toBe("routing");
  expect(fittingPages(table, { verdict: { columns: ["ok"], value: "" } })[0]).toBe("runs");
  expect(fittingPages({ ...table, table: "prices" }, {})).toEqual([]);
});

test("scores lead to Direction, though Calibration shows them too", () => {
  const fitting = fittingPages({ ...table, table: "forecasts" }, { score: { columns: ["rating"], value: "" } });
  expect(landing(fitting, { views: ["calibration", "direction"] })).toEqual(["direction"]);
  expect(landing(fitting, { views: [] })).toContain("forecasts");
});
