import { expect, test } from "vitest";

import { dropped } from "./dropped";

const free = { readOnly: null, occupied: false };
const slice = { readOnly: "A slice is read-only.", occupied: false };

test("files are imported, unless the store is read-only or a dialog is open", () => {
  expect(dropped(["/a.csv", "/logs"], free)).toEqual({ act: "import", paths: ["/a.csv", "/logs"] });
  expect(dropped(["/a.csv"], slice)).toEqual({ act: "refuse", why: slice.readOnly });
  expect(dropped(["/a.csv"], { ...free, occupied: true })?.act).toBe("refuse");
  expect(dropped([], free)).toBeNull();
});

test("a store opens, even from a read-only one, but only by itself", () => {
  expect(dropped(["/A.Backsight"], slice)).toEqual({ act: "open", path: "/A.Backsight" });
  expect(dropped(["/a.csv", "/a.backsight"], free)?.act).toBe("refuse");
});
