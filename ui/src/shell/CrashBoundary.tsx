import { Component, type ReactNode } from "react";

import { faultOf, type Fault } from "../backend/call";
import { FaultNotice } from "../controls/FaultNotice";

type State = { fault: Fault | null };

/** Without this, an error while drawing leaves a blank window that has no reload button. */
export class CrashBoundary extends Component<{ children: ReactNode }, State> {
  override state: State = { fault: null };

  static getDerivedStateFromError(error: unknown): State {
    return { fault: { ...faultOf(error), hint: "The window could not be drawn. The store is not affected." } };
  }

  override render() {
    if (!this.state.fault) return this.props.children;
    return (
      <div className="store-fault">
        <FaultNotice fault={this.state.fault} onRetry={() => location.reload()} />
      </div>
    );
  }
}
