import { expect, test } from "vitest";

import type { Access, DecisionLine } from "../bindings";
import { canBackUp, canWrite, whyReadOnly } from "./access";

const HOUSE: Access = { writable: true, house: true, preview: null, slice: null, member: null };
const viewed = (access: Partial<Access>) => ({ access: { ...HOUSE, ...access }, as_of: null });

test("the house writes, and so does a window with no store", () => {
  expect(canWrite(viewed({}))).toBe(true);
  expect(canWrite(null)).toBe(true);
});

test("each read-only view gives its own reason", () => {
  expect(whyReadOnly(viewed({ writable: false, preview: "Acme" }))).toMatch(/Leave the preview/);
  expect(whyReadOnly(viewed({ writable: false }))).toMatch(/login/);
  expect(whyReadOnly({ access: HOUSE, as_of: {} as DecisionLine })).toMatch(/back to today/);
});

test("a house reader can back up, and a client cannot", () => {
  expect(canBackUp(viewed({ writable: false }))).toBe(true);
  expect(canBackUp(viewed({ writable: false, house: false }))).toBe(false);
  expect(canBackUp(null)).toBe(false);
});
