import { expect, test, vi } from "vitest";

import type { Metric, View } from "../bindings";
import { defaultQuery } from "../dashboard/choices";
import { everyRow } from "../export/tables";
import { NO_FILTER } from "../filter/filter";
import { NOWHERE } from "../shell/place";
import { opening, unshown } from "./opening";

const BOTH = ["regime", "sector"];

function saved(view: View, by: string[]) {
  return { ...everyRow("figures", NO_FILTER), query: { ...defaultQuery(view, NO_FILTER), by } };
}

function leadsWith(metric: Metric) {
  return vi.fn(() => Promise.resolve({ metric, basis: "recomputed" as const }));
}

test("a saved view keeps both of its dimensions", async () => {
  const opened = (by: string[]) => opening(saved("direction", by), NOWHERE, leadsWith("accuracy"));
  expect(await opened(["regime"])).toMatchObject({ page: "direction", choices: { direction: { by: "regime" } } });
  expect(await opened(BOTH)).toMatchObject({
    page: "grid",
    grid: { metric: "accuracy", rows: "regime", columns: "sector" },
  });
});

test.each<[View, Metric]>([
  ["calibration", "auc"],
  ["calibration", "multiclass_brier"],
  ["ranges", "range_coverage"],
  ["runs", "mean_score"],
])("a table of %s has the metric that leads its dashboard: %s", async (view, metric) => {
  const readLead = leadsWith(metric);
  expect(await opening(saved(view, BOTH), NOWHERE, readLead)).toMatchObject({ page: "grid", grid: { metric } });
  expect(readLead).toHaveBeenCalledWith(defaultQuery(view, NO_FILTER));
});

test("a view that no table can show opens as its dashboard", async () => {
  const hasNoRows = () => Promise.resolve(undefined);
  const isReported = () => Promise.resolve({ metric: "top1", basis: "reported" } as const);
  expect(await opening(saved("calibration", BOTH), NOWHERE, hasNoRows)).toMatchObject({ page: "calibration" });
  expect(await opening(saved("routing", BOTH), NOWHERE, isReported)).toMatchObject({ page: "routing" });
  expect(await opening(saved("compare", BOTH), NOWHERE, leadsWith("accuracy"))).toMatchObject({ page: "compare" });
});

test.each<[View, string[], string[]]>([
  ["direction", BOTH, []],
  ["direction", [...BOTH, "month"], ["month"]],
  ["edge", BOTH, ["sector"]],
])("%s by %s says what its page leaves out", async (view, by, left) => {
  const request = saved(view, by);
  expect(unshown(request, await opening(request, NOWHERE, leadsWith("accuracy")))).toEqual(left);
});
