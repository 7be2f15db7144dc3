const MOST_RECENTS = 10;

/** A store that was open on this computer. A team store's `path` is its address, which never holds a password. */
export type Recent = {
  path: string;
  name: string;
  demo: boolean;
  /** When a window last showed it as it then stood. */
  visited: string | null;
  /** How a team store's certificate was checked, as an address's query. */
  tls?: string;
};

/** What was saved may be from another version, or damaged. Whatever cannot be read is dropped. */
export function parseRecents(saved: string | null): Recent[] {
  let list: unknown;
  try {
    list = JSON.parse(saved ?? "[]");
  } catch {
    return [];
  }
  if (!Array.isArray(list)) return [];
  return list.flatMap((entry: Partial<Record<keyof Recent, unknown>> | null) => {
    const { path, name, demo, visited, tls } = entry ?? {};
    if (typeof path !== "string" || typeof name !== "string") return [];
    const isTime = typeof visited === "string" && !Number.isNaN(Date.parse(visited));
    const recent: Recent = { path, name, demo: demo === true, visited: isTime ? visited : null };
    return typeof tls === "string" ? { ...recent, tls } : recent;
  });
}

/** The latest first. */
export function withRecent(recents: Recent[], latest: Recent): Recent[] {
  return [latest, ...recents.filter(({ path }) => path !== latest.path)].slice(0, MOST_RECENTS);
}
