import { faultOf, type Fault } from "../backend/call";
import { observable, useObserved } from "./observable";

type Content = { text: string; detail?: string } | { fault: Fault };
export type Toast = Content & { id: number };

const SHOWN_MS = 7000;
const MOST_SHOWN = 3;

const toasts = observable<Toast[]>([]);
let lastId = 0;

function add(content: Content): number {
  lastId += 1;
  toasts.set([...toasts.get(), { ...content, id: lastId }].slice(-MOST_SHOWN));
  return lastId;
}

export function dismiss(id: number) {
  toasts.set(toasts.get().filter((toast) => toast.id !== id));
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

export function useToasts(): Toast[] {
  return useObserved(toasts);
}
