import { expect, test } from "vitest";

import { isAboveShown, readAnswers, type AnswersForm } from "./answers";

const read = (form: Partial<AnswersForm>) => readAnswers("v2", { inUse: "v1", bar: null, percent: "", ...form });

test("each bar becomes its answer", () => {
  expect(read({ bar: "at_least", percent: "57" })).toEqual({
    answers: { system: "v2", in_use: "v1", good_enough: { at_least: 0.57 } },
  });
  expect(read({ bar: "no_worse" })).toMatchObject({ answers: { good_enough: "no_worse" } });
  expect(read({ bar: "strict", inUse: "" })).toMatchObject({ answers: { in_use: null, good_enough: "strict" } });
});

test("a bar is above what is shown only when it is a higher rate", () => {
  const answers = { system: "v2", in_use: "v1" };
  expect(isAboveShown({ ...answers, good_enough: { at_least: 0.8 } }, 0.76)).toBe(true);
  expect(isAboveShown({ ...answers, good_enough: { at_least: 0.76 } }, 0.76)).toBe(false);
  expect(isAboveShown({ ...answers, good_enough: "no_worse" }, null)).toBe(false);
});

test.each<Partial<AnswersForm>>([
  {},
  { bar: "at_least" },
  { bar: "at_least", percent: "0.8" },
  { bar: "at_least", percent: "most" },
  { bar: "no_worse", inUse: "" },
  { bar: "no_worse", inUse: "v2" },
])("%j writes no policy", (form) => {
  expect(read(form)).toHaveProperty("need");
});
