import { expect, test } from "vitest";

import type { Metric } from "../bindings";
import { commonLabel, firstOfEachKind, usualPlaces } from "./columns";

const cell = (metric: Metric, value: number | null = 1, label: string = metric) => ({
  metric,
  value,
  display: { label },
});

test("a column of different metrics has no label of its own", () => {
  const rows = [
    { figures: [cell("other", 1, "f1"), cell("top1")] },
    { figures: [cell("other", 1, "bleu"), cell("top1")] },
  ];
  expect([commonLabel(rows, 0), commonLabel(rows, 1)]).toEqual([null, "top1"]);
});

test("a wide table of runs keeps the strictest pass^k and drops what was never recorded", () => {
  const figures = [
    ...(["run_pass_rate", "case_pass_rate", "pass_hat_1", "pass_hat_2", "pass_hat_3", "agreement"] as const).map(
      (metric) => cell(metric),
    ),
    cell("mean_cost", null),
    cell("median_latency_ms"),
  ];
  expect(usualPlaces([{ figures }], false)).toEqual([0, 1, 4, 7]);
});

test("a pair stays if either side has a value, and other views keep every column", () => {
  const figures = [cell("run_pass_rate"), cell("run_pass_rate"), cell("mean_cost", null), cell("mean_cost")];
  expect(usualPlaces([{ figures }], true)).toEqual([0, 2]);
  expect(usualPlaces([{ figures: [cell("brier"), cell("auc", null)] }], false)).toEqual([0, 1]);
});

test("a shortened table of checks keeps every kind", () => {
  const kinds = ["model_dependent", "model_dependent", "model_dependent", "presentation"] as const;
  const rows = kinds.map((kind, id) => ({ id, figures: [{ kind }] }));
  expect(firstOfEachKind(rows, 2).map(({ id }) => id)).toEqual([0, 1, 3]);
});
