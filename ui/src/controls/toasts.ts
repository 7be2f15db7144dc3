import { faultOf, type Fault } from "../backend/call";
import { observable, useObserved } from "./observable";

type Content = { text: string; detail?: string } | { fault: Fault };
export type Toast = Content & { id: number };

const SHOWN_MS = 7000;
/** Long enough to read a cause and its remedy. */
const FAILURE_SHOWN_MS = 20_000;
const MOST_SHOWN = 3;

const toasts = observable<Toast[]>([]);
let lastId = 0;

function add(content: Content, shownMs: number) {
  const id = ++lastId;
  toasts.set([...toasts.get(), { ...content, id }].slice(-MOST_SHOWN));
  setTimeout(() => dismiss(id), shownMs);
}

export function dismiss(id: number) {
  toasts.set(toasts.get().filter((toast) => toast.id !== id));
}

export function announce(text: string, detail?: string) {
  add({ text, detail }, SHOWN_MS);
}

/** Cancelling is no failure. */
export function announceFailure(error: unknown) {
  const fault = faultOf(error);
  if (fault.code === "cancelled") announce(fault.message);
  else add({ fault }, FAILURE_SHOWN_MS);
}

/** What was said before a form opened would only cover it. */
export function dismissAll() {
  toasts.set([]);
}

export function useToasts(): Toast[] {
  return useObserved(toasts);
}
