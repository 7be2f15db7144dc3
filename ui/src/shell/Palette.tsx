import { Command as List } from "cmdk";

import { Modal } from "../controls/Modal";
import { useRecents } from "../recent/memory";
import type { Command } from "./commands";
import { keysOf } from "./keys";

type Props = {
  commands: Command[];
  /** The open store's path. */
  open: string | undefined;
  onOpenRecent: (path: string) => void;
  onClose: () => void;
};

export function Palette({ commands, open, onOpenRecent, onClose }: Props) {
  const recents = useRecents(open);
  const offered = commands.filter((command) => command.offered);
  const item = (value: string, label: string, aside: string | undefined, run: () => void) => (
    <List.Item
      key={value}
      value={value}
      className="option"
      onSelect={() => {
        onClose();
        run();
      }}
    >
      <span className="option-label">{label}</span>
      {aside && <kbd className="truncated">{aside}</kbd>}
    </List.Item>
  );

  return (
    <Modal shape="palette" title="Commands" testId="palette" onClose={onClose}>
      {/* Vim bindings would take Ctrl+K, which closes the palette. */}
      <List label="Commands" loop vimBindings={false}>
        <List.Input className="list-search" placeholder="Go to a view or a store, or run a command" data-autofocus />
        <List.List>
          <List.Empty>No such command.</List.Empty>
          {[...new Set(offered.map(({ group }) => group))].map((heading) => (
            <List.Group key={heading} heading={heading}>
              {offered
                .filter(({ group }) => group === heading)
                .map(({ id, label, run }) => item(label, label, keysOf(id), run))}
            </List.Group>
          ))}
          {recents.length > 0 && (
            <List.Group heading="Recent stores">
              {recents.map(({ path, name }) => item(path, name, path, () => onOpenRecent(path)))}
            </List.Group>
          )}
        </List.List>
      </List>
    </Modal>
  );
}
