import { useState } from "react";
import { flushSync } from "react-dom";

import { call } from "../backend/call";
import { commands, type VersionLine } from "../bindings";
import { Icon } from "../controls/Icon";
import { moved, placedInWords } from "./order";
import { RecordDialog } from "./RecordDialog";

const MOVES = [
  { step: -1, word: "earlier", icon: "ascending" },
  { step: 1, word: "later", icon: "descending" },
] as const;

export function OrderDialog({ versions, onClose }: { versions: VersionLine[]; onClose: () => void }) {
  const [order, setOrder] = useState(versions);
  const systems = order.map(({ system }) => system);
  const isChanged = systems.some((system, place) => system !== versions[place]?.system);

  return (
    <RecordDialog
      name="order"
      title="The order of versions"
      subtitle="Views open on the newest, and only a later version can fix a failure."
      action="Save this order"
      submit={isChanged ? () => call(commands.orderVersions(systems)) : { need: "Move a version with its arrows." }}
      onClose={onClose}
    >
      <ol className="ordering">
        {order.map((version, place) => (
          <li key={version.system}>
            <span className="muted small">{place === 0 ? "Oldest" : place === order.length - 1 && "Newest"}</span>
            <span>
              <span className="strong">{version.system}</span>{" "}
              <span className="muted small">{placedInWords(version)}</span>
            </span>
            {MOVES.map(({ step, word, icon }) => (
              <button
                key={word}
                type="button"
                className="icon-button"
                data-testid={`order-${word}`}
                aria-label={`Move ${version.system} ${word}`}
                title={`Move ${word}`}
                // Not `disabled`, which would drop the focus as a version reaches the end.
                aria-disabled={order[place + step] === undefined}
                onClick={({ currentTarget }) => {
                  // Moving an element in the page takes the focus from it.
                  flushSync(() => setOrder(moved(order, place, step)));
                  currentTarget.focus();
                }}
              >
                <Icon name={icon} />
              </button>
            ))}
          </li>
        ))}
      </ol>
      <p className="visually-hidden" aria-live="polite">
        Oldest first: {systems.join(", ")}
      </p>
    </RecordDialog>
  );
}
