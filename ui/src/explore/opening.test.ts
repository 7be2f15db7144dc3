import { expect, test } from "vitest";

import type { ExportRequest } from "../bindings";
import { NO_FILTER } from "../filter/filter";
import { NOWHERE } from "../shell/place";
import { opening } from "./opening";

function opened(by: string[]) {
  const query = { view: "direction", focus: null, by, along: null, depth: null, cost_bps: null, versus: null };
  return opening({ table: "figures", filter: NO_FILTER, query } as ExportRequest, NOWHERE);
}

test("a saved view keeps both of its dimensions", () => {
  expect(opened(["regime"])).toMatchObject({ page: "direction", choices: { direction: { by: "regime" } } });
  expect(opened(["regime", "sector"])).toMatchObject({
    page: "grid",
    grid: { metric: "accuracy", rows: "regime", columns: "sector" },
  });
});
