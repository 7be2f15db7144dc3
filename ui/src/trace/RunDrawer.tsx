import { Modal } from "../controls/Modal";
import type { OpenedRow } from "../rows/HistoryDrawer";
import { RunView } from "./RunView";
import { useRun } from "./useRun";

export function RunDrawer({ row, onClose }: { row: OpenedRow; onClose: () => void }) {
  const run = useRun(row).answer.data;
  return (
    <Modal shape="reader" title={run?.case ?? "Run"} subtitle={run?.behaviour} testId="run-drawer" onClose={onClose}>
      <RunView row={row} />
    </Modal>
  );
}
