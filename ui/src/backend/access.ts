import type { StoreInfo } from "../bindings";
import { useReading } from "./reading";

type Viewed = Pick<StoreInfo, "access" | "as_of">;

/** Why nothing can be written, or null. With no store open, work goes to the default one. */
export function whyReadOnly(store: Viewed | null): string | null {
  if (!store) return null;
  if (store.as_of) return "The past cannot be added to. Go back to today first.";
  if (store.access.writable) return null;
  if (store.access.slice) return "A slice is read-only.";
  if (store.access.preview !== null) return "A preview is read-only. Leave the preview first.";
  return "This login can only read.";
}

export function canWrite(store: Viewed | null): boolean {
  return whyReadOnly(store) === null;
}

/** Every control that writes to the store asks this. */
export function useCanWrite(): boolean {
  return canWrite(useReading().store);
}

/** A backup is of the whole store as it is today. */
export function canBackUp(store: Viewed | null): boolean {
  return store !== null && store.access.house && !store.as_of;
}
