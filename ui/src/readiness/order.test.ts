import { expect, test } from "vitest";

import type { VersionLine } from "../bindings";
import { moved, versionsBeside } from "./order";

const version = (system: string, ...datasets: string[]): VersionLine => ({
  system,
  datasets,
  since: null,
  placed_by: "name",
});

test("the versions beside one keep the backend's order", () => {
  const all = [version("z", "suite"), version("other", "calls"), version("a", "suite", "plans")];
  expect(versionsBeside("a", all).map(({ system }) => system)).toEqual(["z", "a"]);
  expect(versionsBeside("gone", all)).toEqual([]);
});

test("a version moves one place, and never off the list", () => {
  expect(moved(["a", "b", "c"], 0, 1)).toEqual(["b", "a", "c"]);
  expect(moved(["a", "b", "c"], 2, -1)).toEqual(["a", "c", "b"]);
  expect(moved(["a", "b"], 0, -1)).toEqual(["a", "b"]);
  expect(moved(["a", "b"], 1, 1)).toEqual(["a", "b"]);
});
