import { useSyncExternalStore } from "react";

import { faultOf, type Fault } from "../backend/call";

type Content = { text: string; detail?: string } | { fault: Fault };
export type Toast = Content & { id: number };

const SHOWN_MS = 7000;
const MOST_SHOWN = 3;

let toasts: Toast[] = [];
let lastId = 0;
const listeners = new Set<() => void>();

function publish(next: Toast[]) {
  toasts = next;
  for (const listener of listeners) listener();
}

function add(content: Content): number {
  lastId += 1;
  publish([...toasts, { ...content, id: lastId }].slice(-MOST_SHOWN));
  return lastId;
}

export function dismiss(id: number) {
  publish(toasts.filter((toast) => toast.id !== id));
}

export function announce(text: string, detail?: string) {
  const id = add({ text, detail });
  setTimeout(() => dismiss(id), SHOWN_MS);
}

/** A failure stays until it is dismissed. Cancelling is not one. */
export function announceFailure(error: unknown) {
  const fault = faultOf(error);
  if (fault.code === "cancelled") announce(fault.message);
  else add({ fault });
}

function subscribe(listener: () => void) {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export function useToasts(): Toast[] {
  return useSyncExternalStore(subscribe, () => toasts);
}
