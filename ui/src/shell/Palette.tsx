import { useQuery } from "@tanstack/react-query";
import { Command as List } from "cmdk";

import { call } from "../backend/call";
import { storeKey } from "../backend/reading";
import { commands as backend, type StoreInfo } from "../bindings";
import { Modal } from "../controls/Modal";
import { useRecents } from "../recent/memory";
import type { Command } from "./commands";
import { keysOf } from "./keys";

type Props = {
  commands: Command[];
  store: StoreInfo | null;
  onClient: (client: string) => void;
  onOpenRecent: (path: string) => void;
  onClose: () => void;
};

export function Palette({ commands, store, onClient, onOpenRecent, onClose }: Props) {
  const recents = useRecents(store?.path);
  const clients =
    useQuery({
      queryKey: store ? storeKey(store, "clients") : [],
      queryFn: () => call(backend.clients()),
      enabled: (store?.clients ?? 0) > 0,
    }).data ?? [];
  const offered = commands.filter((command) => command.offered);
  const item = (value: string, label: string, aside: string | undefined, run: () => void, keywords?: string[]) => (
    <List.Item
      key={value}
      value={value}
      keywords={keywords}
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
        <List.Input
          className="list-search"
          placeholder="Go to a view, a client or a store, or run a command"
          data-autofocus
        />
        <List.List>
          <List.Empty>No such command.</List.Empty>
          {[...new Set(offered.map(({ group }) => group))].map((heading) => (
            <List.Group key={heading} heading={heading}>
              {offered
                .filter(({ group }) => group === heading)
                .map(({ id, label, run, keywords }) => item(label, label, keysOf(id), run, keywords))}
            </List.Group>
          ))}
          {clients.length > 0 && (
            <List.Group heading="Clients">
              {clients.map(({ client }) => item(`Client ${client}`, client, undefined, () => onClient(client)))}
            </List.Group>
          )}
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
