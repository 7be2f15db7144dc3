import { expect, test } from "vitest";

import { keepings } from "./keeping";

const kept = (path: string) => keepings([path]).map(({ paths }) => paths.join());

test("a file can be kept, or all like it, whatever its folder is called", () => {
  expect(kept("/runs [old]/a.b.csv")).toEqual(["", "/runs [old]/a.b.csv", "/runs [[]old[]]/*.csv"]);
  expect(kept("C:\\runs\\a.json")[2]).toBe("C:\\runs\\*.json");
});

test("a folder is kept as it is", () => {
  expect(kept("/v1.2/nightly")).toEqual(["", "/v1.2/nightly"]);
});
