const TLS_MODES = ["verify-full", "verify-ca", "require", "prefer", "allow", "disable"] as const;

export type Tls = "default" | (typeof TLS_MODES)[number];

export function checksCertificate(tls: Tls): boolean {
  return tls === "verify-full" || tls === "verify-ca";
}

/** The password is no part of this, so that it cannot end up in an address. */
export type Server = { host: string; port: string; database: string; login: string; tls: Tls; authority: string };

export const NO_SERVER: Server = { host: "", port: "", database: "", login: "", tls: "default", authority: "" };

export function isPort(typed: string): boolean {
  const port = typed.trim();
  return port === "" || (/^\d+$/.test(port) && Number(port) >= 1 && Number(port) <= 65535);
}

/** Null until the form names a server. */
export function addressOf({ host, port, database, login, tls, authority }: Server): string | null {
  if ([host, database, login].some((part) => part.trim() === "") || !isPort(port)) return null;
  const encoded = (part: string) => encodeURIComponent(part.trim());
  const ipv6 = /^\[?([\da-f]*:[\da-f]*:[\da-f:.]*)\]?$/i.exec(host.trim())?.[1];
  const server = `${ipv6 ? `[${ipv6}]` : encoded(host)}:${port.trim() || "5432"}`;
  const options = [
    tls !== "default" && `sslmode=${tls}`,
    checksCertificate(tls) && authority.trim() !== "" && `sslrootcert=${encoded(authority)}`,
  ].filter(Boolean);
  return `postgres://${encoded(login)}@${server}/${encoded(database)}${options.length > 0 ? `?${options.join("&")}` : ""}`;
}

/** The form for a team store that was open before, with the TLS settings that it had. Null for a file. */
export function serverOf(address: string, tlsSettings = ""): Server | null {
  const [, login, host, port, database] = /^postgres:\/\/(.*)@(.*):(\d+)\/(.*)$/.exec(address) ?? [];
  if (!login || !host || !port || !database) return null;
  const settings = new URLSearchParams(tlsSettings);
  const tls = TLS_MODES.find((mode) => mode === settings.get("sslmode")) ?? "default";
  return { login, host, port, database, tls, authority: settings.get("sslrootcert") ?? "" };
}
