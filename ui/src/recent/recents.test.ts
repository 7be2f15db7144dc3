import { expect, test } from "vitest";

import { parseRecents, withRecent, type Recent } from "./recents";

const recent = (path: string, page: Recent["page"] = null): Recent => ({ path, name: path, demo: false, page });

test("a store is listed once, the latest first, and keeps its view", () => {
  expect(withRecent([recent("a"), recent("b", "runs")], recent("b"))).toEqual([recent("b", "runs"), recent("a")]);
  expect(withRecent([recent("b", "runs")], recent("b", "edge"))).toEqual([recent("b", "edge")]);
});

test("the oldest give way", () => {
  const many = Array.from({ length: 30 }, (_, index) => recent(String(index))).reduce(withRecent, []);
  expect(many).toHaveLength(10);
  expect(many[0]?.path).toBe("29");
});

test("what cannot be read is dropped", () => {
  for (const saved of [null, "{", "null", "{}", '[null, 1, {"path": 1}]']) expect(parseRecents(saved)).toEqual([]);
  expect(parseRecents('[{"path": "a", "name": "a", "page": "gone"}]')).toEqual([recent("a")]);
});

test("a team store keeps its TLS settings", () => {
  const team = { ...recent("postgres://ann@db:5432/evals"), tls: "sslmode=verify-full" };
  expect(parseRecents(JSON.stringify(withRecent([], team)))).toEqual([team]);
});
