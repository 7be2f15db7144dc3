import { useEffect, useSyncExternalStore } from "react";

export type Observable<T> = { get: () => T; set: (next: T) => void; subscribe: (listener: () => void) => () => void };

/** State that is set from outside any component. */
export function observable<T>(value: T): Observable<T> {
  const listeners = new Set<() => void>();
  return {
    get: () => value,
    set: (next) => {
      value = next;
      for (const listener of listeners) listener();
    },
    subscribe: (listener) => {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
  };
}

/** Holds `value` there for as long as the component is mounted. */
export function usePublished<T>({ set }: Observable<T | null>, value: T | null) {
  useEffect(() => {
    if (value === null) return;
    set(value);
    return () => set(null);
  }, [set, value]);
}

export function useObserved<T>({ subscribe, get }: Observable<T>): T {
  return useSyncExternalStore(subscribe, get);
}
