import { expect, test } from "vitest";

import { countOf, lacking, linesOf, numberOf, textOf } from "./draft";

test("a share survives being shown as a percentage", () => {
  for (let thousandths = 0; thousandths <= 1000; thousandths += 1) {
    const share = thousandths / 1000;
    expect(numberOf(textOf(share, true), true)).toBe(share);
  }
  expect(textOf(0.57, true)).toBe("57");
  expect(numberOf(" 90 % ", true)).toBe(0.9);
});

test("a blank is nothing, and what is not a number is never taken for one", () => {
  expect([numberOf(" "), countOf("")]).toEqual([null, null]);
  for (const text of ["1,5", "0x10", "Infinity", "5%"]) expect(numberOf(text)).toBeNaN();
  for (const text of ["1.5", "-1", "4294967296"]) expect(countOf(text)).toBeNaN();
});

test("what a form lacks is named", () => {
  expect(
    lacking([
      ["a name", " "],
      ["a dataset", "d"],
      ["a system", null],
    ]),
  ).toEqual({ lacks: "It still needs a name and a system." });
  expect(lacking([["a name", "n"]])).toBeNull();
});

test("a list is one name a line", () => {
  expect(linesOf(" a, b\r\n\nc\n")).toEqual(["a, b", "c"]);
});
