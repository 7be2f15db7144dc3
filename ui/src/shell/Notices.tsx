import type { ProgressInfo } from "../bindings";
import { FaultNotice } from "../controls/FaultNotice";
import { Icon } from "../controls/Icon";
import { Progress } from "../controls/Progress";
import { dismiss, useToasts } from "../controls/toasts";

const INSPECTING: ProgressInfo = { stage: "Waiting for the files to be read", done: 0, total: 0 };

export function Notices({ progress, inspecting }: { progress: ProgressInfo | null; inspecting: boolean }) {
  const toasts = useToasts();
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
      {progress && (
        <div className="toast">
          <Progress progress={progress} />
        </div>
      )}
    </div>
  );
}
