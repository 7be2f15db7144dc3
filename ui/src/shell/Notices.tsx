import { useIsFetching } from "@tanstack/react-query";

import { STORE_READS } from "../backend/reading";
import type { ProgressInfo } from "../bindings";
import { FaultNotice } from "../controls/FaultNotice";
import { Icon } from "../controls/Icon";
import { Progress } from "../controls/Progress";
import { dismiss, useToasts } from "../controls/toasts";
import { useDebounced } from "../controls/useDebounced";

const INSPECTING: ProgressInfo = { stage: "Waiting for the files to be read", done: 0, total: 0 };
const READING: ProgressInfo = { stage: "Working out the figures", done: 0, total: 0 };

/** A read that reports no progress is announced after this long. */
const SLOW_MS = 1500;

type Props = {
  progress: ProgressInfo | null;
  /** The progress is shown elsewhere. */
  quiet: boolean;
  inspecting: boolean;
};

export function Notices({ progress, quiet, inspecting }: Props) {
  const toasts = useToasts();
  const reading = useIsFetching({ queryKey: [STORE_READS] }) > 0;
  const isSlow = useDebounced(reading, reading ? SLOW_MS : 0) && reading;
  const shown = quiet ? null : (progress ?? (isSlow ? READING : null));
  return (
    <div className="notices" aria-live="polite">
      {toasts.map((toast) => (
        <div key={toast.id} className="toast" data-testid="toast">
          {"fault" in toast ? (
            <FaultNotice fault={toast.fault} />
          ) : (
            <div className="notice">
              <Icon name="check" />
              <div>
                <p>{toast.text}</p>
                {toast.detail && <p className="toast-detail muted small">{toast.detail}</p>}
              </div>
            </div>
          )}
          <button className="icon-button" aria-label="Dismiss" onClick={() => dismiss(toast.id)}>
            <Icon name="close" />
          </button>
        </div>
      ))}
      {inspecting && (
        <div className="toast" data-testid="inspecting">
          <Progress progress={INSPECTING} cancellable={false} />
        </div>
      )}
      {shown && (
        <div className="toast">
          <Progress progress={shown} />
        </div>
      )}
    </div>
  );
}
