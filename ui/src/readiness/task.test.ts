import { expect, test } from "vitest";

import type { WayOut } from "../bindings";
import { NO_FILTER } from "../filter/filter";
import { offerOf } from "./task";

const taskOf = (way_out: WayOut | null, hasQuestions = false) =>
  offerOf({ way_out, dataset: "suite", figure: null, filter: NO_FILTER }, hasQuestions)?.task;

test("a way out stays within its requirement's dataset", () => {
  expect(taskOf("declare_cutoff")).toEqual({ name: "declare", dataset: "suite", asks: "cutoff" });
  expect(taskOf("accept_gaps")).toEqual({ name: "gaps", dataset: "suite" });
  expect(taskOf(null)).toBeUndefined();
});

test("a policy that governs is amended, not written over", () => {
  expect(taskOf("write_policy", true)).toEqual({ name: "questions" });
  expect(taskOf("write_policy", false)).toEqual({ name: "policy" });
});
