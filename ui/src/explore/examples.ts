import type { SqlTable } from "../bindings";

export type Example = { name: string; table: string; sql: string };

const EXAMPLES: Example[] = [
  {
    name: "Calls right, by system",
    table: "forecasts",
    sql: "SELECT dataset, system, count(*) AS calls, sum(CASE WHEN verdict = 'right' THEN 1 ELSE 0 END) AS hits\nFROM forecasts\nWHERE verdict IS NOT NULL\nGROUP BY dataset, system\nORDER BY dataset, system",
  },
  {
    name: "The surest misses",
    table: "forecasts",
    sql: "SELECT system, question, probability, outcome\nFROM forecasts\nWHERE status = 'scored' AND probability IS NOT NULL\nORDER BY abs(probability - outcome) DESC\nLIMIT 20",
  },
  {
    name: "Runs that failed",
    table: "runs",
    sql: "SELECT system, \"case\", why, answer\nFROM runs\nWHERE verdict = 'fail'",
  },
  {
    name: "Checks that fail most",
    table: "verdicts",
    sql: 'SELECT system, "check", count(*) AS failures\nFROM verdicts\nWHERE verdict = \'fail\'\nGROUP BY system, "check"\nORDER BY failures DESC',
  },
  {
    name: "Skills that were not called",
    table: "routes",
    sql: "SELECT system, skill, count(*) AS missed\nFROM routes\nWHERE status = 'not called'\nGROUP BY system, skill\nORDER BY missed DESC",
  },
  {
    name: "Each series of prices",
    table: "prices",
    sql: "SELECT subject, count(*) AS prices, min(at) AS earliest, max(at) AS latest\nFROM prices\nGROUP BY subject\nORDER BY subject",
  },
];

/** Those whose table has rows. */
export function examplesFor(tables: SqlTable[]): Example[] {
  return EXAMPLES.filter(({ table }) => tables.some(({ name, rows }) => name === table && rows > 0));
}

/** As a query must write it. */
export function quoted(name: string): string {
  return /^[a-z_][a-z0-9_]*$/.test(name) && !["case", "check", "end", "group", "order"].includes(name)
    ? name
    : `"${name.replaceAll('"', '""')}"`;
}
