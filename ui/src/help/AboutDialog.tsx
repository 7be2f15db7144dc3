import { useQuery } from "@tanstack/react-query";
import { getVersion } from "@tauri-apps/api/app";

import type { StoreInfo } from "../bindings";
import { Modal } from "../controls/Modal";

export function AboutDialog({ store, onClose }: { store: StoreInfo | null; onClose: () => void }) {
  const version = useQuery({ queryKey: ["version"], queryFn: getVersion });
  const facts = { Version: version.data, Licence: "Apache 2.0", "Open store": store?.path };
  return (
    <Modal shape="dialog" title="About Backsight" testId="about" onClose={onClose}>
      <div className="modal-body stack">
        <p>
          Backsight keeps the record of what an AI forecasting agent said and did, checks it against what happened, and
          says how much that record proves. It uses the network only to reach a team store.
        </p>
        <dl className="fields">
          {Object.entries(facts).map(
            ([name, fact]) =>
              fact && (
                <div key={name}>
                  <dt>{name}</dt>
                  <dd>{fact}</dd>
                </div>
              ),
          )}
        </dl>
      </div>
    </Modal>
  );
}
