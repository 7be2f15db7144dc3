import { useEffect } from "react";

import { commands, type StoreInfo } from "../bindings";
import { announceFailure } from "../controls/toasts";
import { canWrite } from "./access";
import { call } from "./call";
import { refreshStatus } from "./status";

/** Settles the calls that prices from elsewhere have made due. A failure is told once, and waits for the next change. */
export function useSettling(store: StoreInfo | null) {
  const due = store?.unsettled && canWrite(store) ? `${store.path} ${store.revision}` : null;
  useEffect(() => {
    if (due !== null) call(commands.settle()).then(refreshStatus, announceFailure);
  }, [due]);
}
