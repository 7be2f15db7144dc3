import { expect, test } from "vitest";

import type { Filter, Trust } from "../bindings";
import { NO_FILTER } from "../filter/filter";
import { grouping, headline, narrowed, onCheck } from "./listing";

const where = (...pairs: [string, string][]) => pairs.map(([dimension, value]) => ({ dimension, value }));
const filter: Filter = {
  conditions: where(["system", "s"], ["client", "c"], ["dataset", "d"]),
  from: "2025-01-01",
  to: null,
  last_only: true,
};
const one = (trust: Trust, latest = true) => ({ trust, latest, dataset: "d" });

test("only a client, a dataset and a check narrow the graders", () => {
  expect(narrowed(filter)).toEqual({ ...NO_FILTER, conditions: where(["client", "c"], ["dataset", "d"]) });
});

test("one check's queue stays within the client's scope", () => {
  expect(onCheck(filter, { dataset: "e", check: "k" }).conditions).toEqual(
    where(["client", "c"], ["dataset", "e"], ["check", "k"]),
  );
});

test("models come before code", () => {
  expect(grouping([one("code"), one("advisory"), one("trusted")])).toEqual([
    ["Models · d", [one("advisory"), one("trusted")]],
    ["Code · d", [one("code")]],
  ]);
});

test("the headline counts only the versions in use", () => {
  expect(headline([one("advisory"), one("trusted", false)])).toBe("The model grader is advisory.");
  expect(headline([one("advisory"), one("trusted"), one("code")])).toBe("1 of 2 model graders is trusted.");
  expect(headline([one("code")])).toBe("Every grader here is code.");
});
