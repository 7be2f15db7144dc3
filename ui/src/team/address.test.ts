import { expect, test } from "vitest";

import { addressOf, NO_SERVER, type Server, serverOf } from "./address";

const SERVER: Server = { ...NO_SERVER, host: " db.example ", database: "evals", login: "ann" };

test("the port has a default, and TLS is left to the backend", () => {
  expect(addressOf(SERVER)).toBe("postgres://ann@db.example:5432/evals");
});

test("no part can be read as another", () => {
  expect(addressOf({ ...SERVER, login: "a@b:c", database: "x/y?sslmode=disable" })).toBe(
    "postgres://a%40b%3Ac@db.example:5432/x%2Fy%3Fsslmode%3Ddisable",
  );
});

test("an IPv6 host is bracketed once", () => {
  for (const host of ["::1", "[::1]"]) expect(addressOf({ ...SERVER, host })).toBe("postgres://ann@[::1]:5432/evals");
});

test("an authority goes only with a verified certificate", () => {
  const authority = "/my ca&.pem";
  expect(addressOf({ ...SERVER, tls: "verify-full", authority })).toMatch(
    /\?sslmode=verify-full&sslrootcert=%2Fmy%20ca%26\.pem$/,
  );
  expect(addressOf({ ...SERVER, tls: "require", authority })).toMatch(/\?sslmode=require$/);
});

test("a blank part or a bad port gives no address", () => {
  for (const port of ["0", "65536", "54x"]) expect(addressOf({ ...SERVER, port })).toBeNull();
  expect(addressOf({ ...SERVER, login: " " })).toBeNull();
});

test("a remembered address fills in the form, and a file does not", () => {
  expect(serverOf("postgres://a@firm@[::1]:5433/desk")).toEqual({
    ...NO_SERVER,
    login: "a@firm",
    host: "[::1]",
    port: "5433",
    database: "desk",
  });
  expect(serverOf("/stores/a@b:1/c.backsight")).toBeNull();
});

test("a remembered store is reached with the TLS settings that it had", () => {
  const address = "postgres://ann@localhost:5432/evals";
  for (const settings of ["sslmode=verify-full", "sslmode=verify-ca&sslrootcert=%2Fca.pem", "sslmode=disable"]) {
    const server = serverOf(address, settings);
    expect(server && addressOf(server)).toBe(`${address}?${settings}`);
  }
  expect(serverOf(address, "sslmode=verify-full&sslrootcert=%2Fmy+ca.pem")?.authority).toBe("/my ca.pem");
});
