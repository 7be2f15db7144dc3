import { Command } from "cmdk";

import { canBackUp, canWrite } from "../backend/access";
import type { StoreInfo } from "../bindings";
import { Modal } from "../controls/Modal";
import { capitalised } from "../controls/words";
import { isFiltering, NO_FILTER } from "../filter/filter";
import type { Actions } from "./actions";
import { pageGroups, type Place } from "./place";
import { shortcut } from "./shortcuts";
import { chooseTheme, THEME_CHOICES } from "./theme";

type Props = {
  store: StoreInfo | null;
  place: Place;
  actions: Actions;
  onMove: (change: Partial<Place>) => void;
  onClose: () => void;
};

export function Palette({ store, place, actions, onMove, onClose }: Props) {
  const item = (label: string, run: () => void, key?: string) => (
    <Command.Item
      key={label}
      value={label}
      className="option"
      onSelect={() => {
        onClose();
        run();
      }}
    >
      <span className="option-label">{label}</span>
      {key && <kbd>{shortcut(key)}</kbd>}
    </Command.Item>
  );
  const writable = canWrite(store);

  return (
    <Modal shape="palette" title="Commands" testId="palette" onClose={onClose}>
      {/* Vim bindings would take Ctrl+K, which closes the palette. */}
      <Command label="Commands" loop vimBindings={false}>
        <Command.Input className="list-search" placeholder="Go to a view, or run a command" data-autofocus />
        <Command.List>
          <Command.Empty>No such command.</Command.Empty>
          {store && (
            <Command.Group heading="Views">
              {pageGroups(store)
                .flatMap((group) => group.pages)
                .map((page) => item(capitalised(page), () => onMove({ page })))}
            </Command.Group>
          )}
          <Command.Group heading="Actions">
            {isFiltering(place.filter) && item("Clear the filter", () => onMove({ filter: NO_FILTER }))}
            {store?.as_of && item("Back to today", actions.backToToday)}
            {store?.access.preview && item("Leave the preview", () => actions.viewAs(null))}
            {writable && item("Import a file…", actions.importFile, "I")}
            {writable && item("Import a folder…", actions.importFolder)}
            {writable && item("Run a suite…", actions.runSuite)}
            {store && writable && item("Check runs…", actions.checkRuns)}
            {item("Save the example suites…", actions.saveExamples)}
            {store && item("Export…", actions.exportTable, "E")}
            {item("Open a store…", actions.openStore, "O")}
            {item("New store…", actions.newStore)}
            {item("Connect to a team store…", actions.connect)}
            {canBackUp(store) && item("Back up…", actions.backUp)}
            {item("Restore a backup…", actions.restore)}
            {item("Open the demo", actions.openDemo)}
          </Command.Group>
          <Command.Group heading="Theme">
            {THEME_CHOICES.map((choice) => item(`${capitalised(choice)} theme`, () => chooseTheme(choice)))}
          </Command.Group>
        </Command.List>
      </Command>
    </Modal>
  );
}
