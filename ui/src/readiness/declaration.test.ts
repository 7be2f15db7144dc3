import { expect, test } from "vitest";

import type { EvidenceClass } from "../bindings";
import { BLANK_DECLARATION, readDeclaration, type DeclareForm } from "./declaration";

const read = (form: Partial<DeclareForm>, classes: EvidenceClass[] = ["unstated"]) =>
  readDeclaration({ ...BLANK_DECLARATION, reason: "I ran them", ...form }, classes);

test("nothing is declared without an answer and a reason", () => {
  expect(read({})).toHaveProperty("need");
  expect(read({ evidence: "live", reason: " " })).toHaveProperty("need");
});

test("the class to change is asked only among several stated ones", () => {
  expect(read({ evidence: "live" }, ["paper"])).toHaveProperty("declared");
  expect(read({ evidence: "live" }, ["unstated", "paper"])).toHaveProperty("declared");
  expect(read({ evidence: "live" }, ["replay", "paper"])).toHaveProperty("need");
  expect(read({ evidence: "live", was: "paper" }, ["replay", "paper"])).toMatchObject({ declared: { was: "paper" } });
  expect(read({ cutoff: "none" }, ["replay", "paper"])).toHaveProperty("declared");
});

test("a cutoff is a day or none", () => {
  expect(read({ cutoff: "none", day: "2024-06-30" })).toMatchObject({ declared: { knowledge_cutoff: "none" } });
  expect(read({ cutoff: "day", day: "2024-06-30 " })).toMatchObject({ declared: { knowledge_cutoff: "2024-06-30" } });
  expect(read({ cutoff: "day", day: "June" })).toHaveProperty("need");
});
