import { expect, test } from "vitest";

import { NEW_REGIME, parseRegime, withLevel } from "./forms";

test("a rule carries only what its kind uses", () => {
  expect(parseRegime(NEW_REGIME)).toEqual({
    kind: "trend",
    name: null,
    series: null,
    window: 20,
    band_percent: 2,
    levels: [],
  });
  expect(parseRegime({ ...NEW_REGIME, kind: "volatility", band: "x" })).toMatchObject({
    window: 20,
    band_percent: null,
  });
  expect(parseRegime({ ...NEW_REGIME, window: "2.5" })).toHaveProperty("problem");
});

test("a threshold needs a series and levels", () => {
  const draft = { ...NEW_REGIME, kind: "threshold" as const, series: "VIX", levels: "30, 20" };
  expect(parseRegime(draft)).toMatchObject({ series: "VIX", window: null, levels: [20, 30] });
  expect(parseRegime({ ...draft, series: "" })).toHaveProperty("problem");
  expect(parseRegime({ ...draft, levels: "4,500, 5,000.5 20,30" })).toMatchObject({ levels: [20, 30, 4500, 5000.5] });
  expect(parseRegime({ ...draft, levels: "" })).toHaveProperty("problem");
  expect(parseRegime({ ...draft, levels: "20, high" })).toHaveProperty("problem");
});

test("a band that may be a share needs its sign", () => {
  expect(parseRegime({ ...NEW_REGIME, band: "0.02" })).toHaveProperty("problem");
  expect(parseRegime({ ...NEW_REGIME, band: "0.5%" })).toMatchObject({ band_percent: 0.5 });
});

test("a level replaces its namesake and keeps the rest", () => {
  const low = { name: "low", confidence: 0.55 };
  const high = { name: "high", confidence: 0.9 };
  expect(withLevel([{ ...high, confidence: 0.8 }, low], high)).toEqual([low, high]);
});
