import { expect, test } from "vitest";

import type { Figure, WayOut } from "../bindings";
import { NO_FILTER } from "../filter/filter";
import { offerOf, offersOf } from "./task";

const LINE = { kind: "gates", dataset: "suite", figure: null, filter: NO_FILTER } as const;
const taskOf = (way_out: WayOut | null, hasQuestions = false) => offerOf({ ...LINE, way_out }, hasQuestions)?.task;

test("a way out stays within its requirement's dataset", () => {
  expect(taskOf("declare_cutoff")).toEqual({ name: "declare", dataset: "suite", asks: "cutoff" });
  expect(taskOf("accept_gaps")).toEqual({ name: "gaps", dataset: "suite" });
  expect(taskOf(null)).toBeUndefined();
});

test("a remedy is offered once in each dataset", () => {
  const lines = ["suite", "suite", "other"].map((dataset) => ({ ...LINE, dataset, way_out: "review" as const }));
  expect(offersOf(lines, false).map((offer) => offer !== null)).toEqual([true, false, true]);
});

test("amending starts from the result of which nothing is asked", () => {
  const figure = { metric: "run_pass_rate" } as Figure;
  expect(offerOf({ ...LINE, kind: "complete", figure, way_out: "write_policy" }, false)?.task).toEqual({
    name: "policy",
    unasked: { dataset: "suite", metric: "run_pass_rate" },
  });
});

test("a policy that governs is amended, not written over", () => {
  expect(taskOf("write_policy", true)).toEqual({ name: "questions" });
  expect(taskOf("write_policy", false)).toEqual({ name: "policy" });
});
