import type { StoreInfo } from "../bindings";
import { useDebounced } from "../controls/useDebounced";
import { useAttention } from "./useAttention";

/** After a change, the open view gets its figures first. */
const WAIT_MS = 3000;

export function AlertCount({ store }: { store: StoreInfo }) {
  const { data } = useAttention(store, useDebounced(store.revision, WAIT_MS) === store.revision);
  const open = data?.alerts.filter(({ accepted }) => accepted === null).length ?? 0;
  return (
    open > 0 && (
      <span className="alert-count" data-testid="alert-count">
        {open} <span className="visually-hidden">need attention</span>
      </span>
    )
  );
}
