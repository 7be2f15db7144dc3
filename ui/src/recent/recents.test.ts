import { expect, test } from "vitest";

import { parseRecents, withRecent, type Recent } from "./recents";

const recent = (path: string, visited: string | null = null): Recent => ({ path, name: path, demo: false, visited });

test("a store is listed once, the latest first, with its last visit", () => {
  const [before, now] = [recent("b", "2025-01-01T00:00:00Z"), recent("b", "2025-01-08T00:00:00Z")];
  expect(withRecent([recent("a"), before], now)).toEqual([now, recent("a")]);
  expect(parseRecents(JSON.stringify([now]))).toEqual([now]);
});

test("the oldest give way", () => {
  const many = Array.from({ length: 30 }, (_, index) => recent(String(index))).reduce(withRecent, []);
  expect(many).toHaveLength(10);
  expect(many[0]?.path).toBe("29");
});

test("what cannot be read is dropped", () => {
  for (const saved of [null, "{", "null", "{}", '[null, 1, {"path": 1}]']) expect(parseRecents(saved)).toEqual([]);
  expect(parseRecents('[{"path": "a", "name": "a", "visited": "once"}]')).toEqual([recent("a")]);
});

test("a team store keeps its TLS settings", () => {
  const team = { ...recent("postgres://ann@db:5432/evals"), tls: "sslmode=verify-full" };
  expect(parseRecents(JSON.stringify(withRecent([], team)))).toEqual([team]);
});
