import { Modal } from "../controls/Modal";
import type { Drill } from "./drill";
import { RowBrowser } from "./RowBrowser";

export function RowsDrawer({ drill, onClose }: { drill: Drill; onClose: () => void }) {
  const { selection, part, title, scope } = drill;
  return (
    <Modal shape="drawer" title={title} subtitle={scope} testId="rows-drawer" onClose={onClose}>
      <RowBrowser drill={{ selection, part }} whenNone={<p className="rows-none">This count has no rows.</p>} />
    </Modal>
  );
}
