import { expect, test } from "vitest";

import type { Inspection } from "../bindings";
import { NOTHING_GIVEN, withColumns } from "./given";
import { chosenName, fittingPages, landing, shapeOf } from "./shape";
import { unopened } from "./testing";

const table: Inspection = { ...unopened(["/logs/a.csv"]), table: "runs" };
const log: Inspection = { ...table, native: true, format: "JUnit XML" };

test("a file that needs no mapping can still be labelled", () => {
  const hub: Inspection = { ...table, table: "forecasts", native: true, format: "Hubverse" };
  const own: Inspection = { ...table, native: true };
  expect([table, log, hub, own].map(shapeOf)).toEqual(["table", "recognised", "recognised", "recognised"]);
});

test("a file with no table is unopened, unless it is a whole record", () => {
  const blank = unopened(["a.xlsx"]);
  expect([blank, { ...blank, native: true }].map(shapeOf)).toEqual(["unopened", "native"]);
});

test("a folder is named, and not its first file", () => {
  expect(chosenName(table)).toBe("a.csv");
  expect(chosenName({ paths: ["C:\\evals\\logs\\"], name: "a.csv" })).toBe("the folder logs");
  expect(chosenName({ paths: ["a.csv", "b.csv"], name: "a.csv" })).toBe("a.csv and 1 other file");
});

test("runs lead to Runs, unless they have plans and nothing judged them", () => {
  const planned = { ...table, map: [{ role: "plan", value: "called" }] };
  expect(fittingPages(log, NOTHING_GIVEN)[0]).toBe("runs");
  expect(fittingPages(table, NOTHING_GIVEN)[0]).toBe("runs");
  expect(fittingPages(planned, NOTHING_GIVEN)[0]).toBe("routing");
  expect(fittingPages(planned, withColumns(NOTHING_GIVEN, "verdict", ["ok"]))[0]).toBe("runs");
  expect(fittingPages({ ...table, table: "prices" }, NOTHING_GIVEN)).toEqual([]);
});

test("a log of routes leads to Routing only where it has no pass rate", () => {
  const routed = { ...log, map: [{ role: "expected", value: "expected" }] };
  expect(fittingPages(routed, NOTHING_GIVEN, [{ metric: "run_pass_rate", n: 2 }])[0]).toBe("runs");
  expect(fittingPages(routed, NOTHING_GIVEN, [{ metric: "run_pass_rate", n: 0 }])[0]).toBe("routing");
});

test("scores lead to Direction if they have levels, and otherwise to Ranking", () => {
  const scores = withColumns(NOTHING_GIVEN, "score", ["rating"]);
  expect(fittingPages({ ...table, table: "forecasts" }, scores)[0]).toBe("ranking");
  const fitting = fittingPages({ ...table, table: "forecasts", set: [{ role: "bullish_at", value: "55" }] }, scores);
  expect(landing(fitting, { views: ["calibration", "direction"] })).toEqual(["direction"]);
  expect(landing(fitting, { views: [] })).toContain("forecasts");
});
