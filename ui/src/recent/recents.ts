import { PAGES, type Page } from "../shell/place";

const MOST_RECENTS = 10;

/** A store that was open on this computer. A team store's `path` is its address, which never holds a password. */
export type Recent = {
  path: string;
  name: string;
  demo: boolean;
  page: Page | null;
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
    const { path, name, demo, page, tls } = entry ?? {};
    if (typeof path !== "string" || typeof name !== "string") return [];
    const recent: Recent = { path, name, demo: demo === true, page: PAGES.find((known) => known === page) ?? null };
    return typeof tls === "string" ? { ...recent, tls } : recent;
  });
}

/** The latest first. With no page of its own, it keeps the one that it had. */
export function withRecent(recents: Recent[], latest: Recent): Recent[] {
  const page = latest.page ?? recents.find(({ path }) => path === latest.path)?.page ?? null;
  return [{ ...latest, page }, ...recents.filter(({ path }) => path !== latest.path)].slice(0, MOST_RECENTS);
}
