import { useMutation } from "@tanstack/react-query";

import { call, type Fault } from "../backend/call";
import { commands, type ErrorCode } from "../bindings";
import { FaultNotice } from "../controls/FaultNotice";
import { Icon } from "../controls/Icon";
import { announceFailure } from "../controls/toasts";
import { Verified } from "../record/Verified";
import type { Actions } from "../shell/actions";

const WORDS: Partial<Record<ErrorCode, [title: string, meaning: string]>> = {
  disconnected: [
    "The team store cannot be reached",
    "Backsight keeps trying, and comes back to where you were by itself. Nothing that was stored is lost.",
  ],
  damaged: [
    "This record does not verify",
    "It is not as it was written, so none of it is shown. If it is a slice, ask its issuer for a new one. If it is your own store, restore a backup.",
  ],
  forbidden: ["This login cannot read the store", "The store’s owner can grant it a role."],
};

/** In place of every view, since nothing from a store that cannot be read may stay on the screen. */
export function Unreadable({ fault, actions }: { fault: Fault; actions: Actions }) {
  const [title, meaning] = WORDS[fault.code] ?? ["The store cannot be read"];
  const verify = useMutation({ mutationFn: () => call(commands.verify()), onError: announceFailure });
  return (
    <div className="empty unreadable" data-testid="unreadable" data-code={fault.code}>
      <Icon name="warning" />
      <h1>{title}</h1>
      {meaning && <p className="muted">{meaning}</p>}
      <div className="card stack" aria-busy={verify.isPending || undefined}>
        <FaultNotice fault={fault} />
        {verify.data && <Verified verification={verify.data} />}
      </div>
      <div className="cluster">
        <button className="button" data-testid="welcome-open" onClick={actions.openStore}>
          Open a store…
        </button>
        <button className="button" data-testid="welcome-connect" onClick={actions.connect}>
          Connect…
        </button>
        {fault.code === "damaged" && (
          <button className="button" data-testid="verify" onClick={() => verify.mutate()}>
            Verify
          </button>
        )}
        {fault.code === "damaged" && (
          <button className="button" data-testid="restore" onClick={actions.restore}>
            Restore a backup…
          </button>
        )}
        <button className="button" data-testid="welcome-demo" onClick={actions.openDemo}>
          Open the demo
        </button>
      </div>
    </div>
  );
}
