import "./help.css";

import { Modal } from "../controls/Modal";
import { keysOf, withModifier } from "../shell/keys";

const KEYS: Record<string, [keys: string | undefined, does: string][]> = {
  Anywhere: [
    [keysOf("palette"), "Go to a view or a store, or run a command"],
    [`${keysOf("back") ?? ""}, ${keysOf("forward") ?? ""}`, "Back, forward"],
    [["open", "import", "export"].map(keysOf).join(", "), "Open a store, import, export"],
    ["Esc", "Close the dialog, the drawer or the list"],
  ],
  "In a chart": [
    ["Arrows, Home, End", "Move between marks"],
    ["Enter", "Open the mark’s rows"],
    [withModifier("C"), "Copy its figure as a sentence"],
  ],
  "In rows or cases": [
    ["Up, Down, Home, End", "Move between them"],
    ["Page Up, Page Down", "Move by a screen of rows"],
    ["Left, Right", "Move between a case and its runs"],
    ["Enter", "Open the row, the case or the run"],
  ],
  "In a blind review": [
    ["P, F, C, N", "Pass, fail, can’t tell, not applicable"],
    ["S, R", "Skip the answer, write a reason"],
  ],
};

export function KeysDialog({ onClose }: { onClose: () => void }) {
  return (
    <Modal shape="form" title="Keyboard shortcuts" testId="keys" onClose={onClose}>
      <div className="modal-body stack help">
        {Object.entries(KEYS).map(([where, keys]) => (
          <section key={where}>
            <h3>{where}</h3>
            <dl className="fields">
              {keys.map(([key, does]) => (
                <div key={does}>
                  <dt>{key}</dt>
                  <dd>{does}</dd>
                </div>
              ))}
            </dl>
          </section>
        ))}
      </div>
    </Modal>
  );
}
