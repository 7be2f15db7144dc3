import "./help.css";

import { useQuery } from "@tanstack/react-query";

import { call, faultOf } from "../backend/call";
import { commands } from "../bindings";
import { FaultNotice } from "../controls/FaultNotice";
import { Modal } from "../controls/Modal";

export function LogDialog({ onClose }: { onClose: () => void }) {
  const log = useQuery({ queryKey: ["log"], queryFn: () => call(commands.log()), gcTime: 0 });
  return (
    <Modal shape="dialog" title="The log" testId="log" onClose={onClose}>
      <div className="modal-body stack">
        {log.error && <FaultNotice fault={faultOf(log.error)} />}
        {log.data?.text === "" && <p>Nothing has gone wrong inside Backsight, so the log is empty.</p>}
        {log.data?.text && (
          <>
            <p>What went wrong inside Backsight, oldest first. It is sent nowhere, so read it before you pass it on.</p>
            <pre className="log" tabIndex={0}>
              {log.data.text}
            </pre>
          </>
        )}
        {log.data && <p className="muted small">It is kept in {log.data.path}</p>}
      </div>
    </Modal>
  );
}
