import "./shell.css";

import { useState } from "react";

import { Banners } from "../access/Banners";
import { Unreadable } from "../access/Unreadable";
import { whyReadOnly } from "../backend/access";
import { faultOf } from "../backend/call";
import { usePolledStatus } from "../backend/status";
import { useSettling } from "../backend/useSettling";
import { FaultNotice } from "../controls/FaultNotice";
import { useViewFocus } from "../controls/useViewFocus";
import { Drop } from "../drop/Drop";
import { useRefreshing } from "../sources/useRefreshing";
import { useActions } from "./actions";
import { commandsOf } from "./commands";
import { Dialogs, showsProgress, type Dialog } from "./Dialogs";
import { Notices } from "./Notices";
import { Opening } from "./Opening";
import { Palette } from "./Palette";
import { Sidebar } from "./Sidebar";
import { useNavigation } from "./useNavigation";
import { useShortcuts } from "./useShortcuts";
import { Welcome } from "./Welcome";
import { Workspace } from "./Workspace";

export function App() {
  const status = usePolledStatus();
  const store = status.data?.store ?? null;
  const progress = status.data?.progress ?? null;
  const fault = status.error ? faultOf(status.error) : status.data?.error;

  useSettling(store);
  useRefreshing(store, status.data?.source_changes ?? null);

  const navigation = useNavigation(store);
  const { place, move } = navigation;
  const [dialog, setDialog] = useState<Dialog | null>(null);
  if (dialog?.name === "export" && !store) setDialog(null);
  const [paletteOpen, setPaletteOpen] = useState(false);
  const { actions, working, inspecting } = useActions({
    store,
    move,
    onDialog: setDialog,
    togglePalette: () => setPaletteOpen((open) => !open),
  });
  const commands = commandsOf(store, navigation, actions);
  useShortcuts(commands);
  useViewFocus(JSON.stringify([place.path, place.preview, place.page, place.client, store?.as_of?.id]));

  const isComing = status.isPending || status.data?.opening === true || progress !== null;
  const isOpening = isComing && !store && !fault && !dialog && !inspecting;
  return (
    <div className="app">
      <Sidebar store={store} navigation={navigation} actions={actions} />
      <main tabIndex={-1} aria-busy={isOpening || working || undefined}>
        {store && fault && (
          <div className="store-fault">
            <FaultNotice fault={fault} />
          </div>
        )}
        {store && <Banners store={store} actions={actions} />}
        {store && (
          <Workspace
            key={JSON.stringify([store.path, store.access.preview])}
            store={store}
            place={place}
            actions={actions}
            onMove={move}
          />
        )}
        {!store && fault && <Unreadable key={fault.message} fault={fault} actions={actions} />}
        {isOpening && progress && <Opening progress={progress} />}
        {!store && !fault && !isOpening && <Welcome store={null} actions={actions} />}
      </main>
      {paletteOpen && (
        <Palette
          commands={commands}
          store={store}
          onOpenRecent={actions.openRecent}
          onClient={(client) => move({ page: "clients", client })}
          onClose={() => setPaletteOpen(false)}
        />
      )}
      <Dialogs
        dialog={dialog}
        store={store}
        progress={progress}
        navigation={navigation}
        actions={actions}
        onClose={() => setDialog(null)}
      />
      <Drop
        readOnly={whyReadOnly(store)}
        occupied={dialog !== null || paletteOpen || working}
        onInspected={(inspection) => setDialog({ name: "import", inspection })}
      />
      <Notices progress={progress} quiet={isOpening || showsProgress(dialog)} inspecting={inspecting} />
    </div>
  );
}
