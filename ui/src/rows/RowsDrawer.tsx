import { ReadingContext, useReading } from "../backend/reading";
import { Modal } from "../controls/Modal";
import type { Drill } from "./drill";
import { RowBrowser } from "./RowBrowser";

export function RowsDrawer({ drill, onClose }: { drill: Drill; onClose: () => void }) {
  const reading = useReading();
  const { selection, part, title, scope, filter = reading.filter } = drill;
  return (
    <Modal shape="drawer" title={title} subtitle={scope} testId="rows-drawer" onClose={onClose}>
      <ReadingContext value={{ ...reading, filter }}>
        <RowBrowser drill={{ selection, part }} whenNone={<p className="rows-none">This count has no rows.</p>} />
      </ReadingContext>
    </Modal>
  );
}
