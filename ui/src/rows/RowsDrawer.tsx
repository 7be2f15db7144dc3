import { ReadingContext, useReading } from "../backend/reading";
import { Modal } from "../controls/Modal";
import { CopySentence } from "../figure/CopySentence";
import type { Drill } from "./drill";
import { RowBrowser } from "./RowBrowser";

export function RowsDrawer({ drill, onClose }: { drill: Drill; onClose: () => void }) {
  const reading = useReading();
  const { selection, part, title, scope, figure, filter = reading.filter } = drill;
  const subtitle = figure ? (
    <>
      {scope && `${scope} · `}
      <CopySentence figure={figure} />
    </>
  ) : (
    scope
  );
  return (
    <ReadingContext value={{ ...reading, filter }}>
      <Modal shape="drawer" title={title} subtitle={subtitle} testId="rows-drawer" onClose={onClose}>
        <RowBrowser drill={{ selection, part }} whenNone={<p className="rows-none">This count has no rows.</p>} />
      </Modal>
    </ReadingContext>
  );
}
