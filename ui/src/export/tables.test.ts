import { expect, test } from "vitest";

import { NO_FILTER } from "../filter/filter";
import { filterInWords } from "../filter/words";
import { filterOf, firstTable, requestFor, tablesOf, unlisted } from "./tables";

const conditions = [
  { dimension: "system", value: "a" },
  { dimension: "client", value: "Ash" },
  { dimension: "system", value: "b" },
];
const filter = { ...NO_FILTER, conditions, from: "2024-01-01" };

test("only the tables that a store has are offered, starting at the page's own", () => {
  const offered = tablesOf({ forecasts: 0, runs: 3, prices: 2, views: [] }, null).map(([table]) => table);
  expect(offered).toEqual(["runs", "verdicts", "prices", "record"]);
  expect(firstTable("market", offered)).toBe("prices");
  expect(firstTable("forecasts", offered)).toBe("runs");
});

test("forecasts start as the settled ones, in the columns of the list", () => {
  expect(firstTable("forecasts", ["settled", "all"])).toBe("settled");
  const listed = [
    { id: "due_at", label: "Due at", numeric: false },
    { id: "claim", label: "Claim", numeric: false },
    { id: "file.sector", label: "sector", numeric: false },
  ];
  expect(unlisted(["due_at", "low", "role.claim", "sector"], listed)).toEqual(["low"]);
});

test("a table takes the whole filter, and the record only its client", () => {
  expect(filterInWords(requestFor("settled", filter, null).filter)).toBe(
    "system is a or b; client is Ash; from 2024-01-01",
  );
  expect(filterInWords(requestFor("record", filter, null).filter)).toBe("client is Ash");
  expect(filterInWords(NO_FILTER)).toBeNull();
});

test("every table that is exported from a client's page is that client's alone", () => {
  const onItsPage = filterOf({ page: "clients", client: "Birch", filter });
  for (const table of ["settled", "all", "runs", "prices", "view", "figures", "record"] as const)
    expect(filterInWords(requestFor(table, onItsPage, null).filter)).toBe("client is Birch");
  expect(filterOf({ page: "forecasts", client: "Birch", filter })).toBe(filter);
});
