import { RunDrawer } from "../trace/RunDrawer";
import { HistoryDrawer, type OpenedRow } from "./HistoryDrawer";

/** A forecast opens as its history, and any other row as its run. */
export function OpenedRowDrawer(props: { row: OpenedRow; onClose: () => void }) {
  return props.row.table === "forecasts" ? <HistoryDrawer {...props} /> : <RunDrawer {...props} />;
}
