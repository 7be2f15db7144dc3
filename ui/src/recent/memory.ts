import { observable, useObserved } from "../controls/observable";
import { parseRecents, withRecent, type Recent } from "./recents";

const STORAGE_KEY = "recents";

/** `missing` is found out on trying, and is not saved: a drive may be back next time. */
export type Listed = Recent & { missing?: boolean };

const atStart = parseRecents(localStorage.getItem(STORAGE_KEY));
const recents = observable<Listed[]>(atStart);

/** Another window may have saved since this one started. */
function change(edit: (saved: Recent[]) => Recent[]) {
  const next = edit(parseRecents(localStorage.getItem(STORAGE_KEY)));
  localStorage.setItem(STORAGE_KEY, JSON.stringify(next));
  recents.set(next);
}

export function remember(recent: Recent) {
  change((saved) => withRecent(saved, recent));
}

export function forget(path: string) {
  change((saved) => saved.filter((recent) => recent.path !== path));
}

export function markMissing(path: string) {
  recents.set(recents.get().map((recent) => (recent.path === path ? { ...recent, missing: true } : recent)));
}

export function lastVisitTo(path: string): string | null {
  return atStart.find((recent) => recent.path === path)?.visited ?? null;
}

export function tlsOf(path: string): string {
  return recents.get().find((recent) => recent.path === path)?.tls ?? "";
}

/** Those to offer: not the one that is open, nor the demo, which has its own way in. */
export function useRecents(open: string | undefined): Listed[] {
  return useObserved(recents).filter(({ path, demo }) => path !== open && !demo);
}
