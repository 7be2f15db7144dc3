import { Modal } from "../controls/Modal";
import { useRecents } from "./memory";
import { RecentStores } from "./RecentStores";

type Props = { open: string | undefined; onOpen: (path: string) => void; onClose: () => void };

export function RecentDialog({ open, onOpen, onClose }: Props) {
  const isEmpty = useRecents(open).length === 0;
  return (
    <Modal shape="dialog" title="Recent stores" testId="recent-dialog" onClose={onClose}>
      {isEmpty && <p className="modal-body muted">Other stores are listed here once you have opened them.</p>}
      <RecentStores open={open} onOpen={onOpen} />
    </Modal>
  );
}
