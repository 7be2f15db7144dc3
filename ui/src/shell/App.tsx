import "./shell.css";

import { useState } from "react";

import { Banners } from "../access/Banners";
import { Unreadable } from "../access/Unreadable";
import { whyReadOnly } from "../backend/access";
import { faultOf } from "../backend/call";
import { usePolledStatus } from "../backend/status";
import type { Inspection, Query } from "../bindings";
import { FaultNotice } from "../controls/FaultNotice";
import { Drop } from "../drop/Drop";
import { ExportDialog } from "../export/ExportDialog";
import { ImportDialog } from "../import/ImportDialog";
import { SuiteDialogs, type SuiteDialog } from "../suite/SuiteDialogs";
import { ConnectDialog } from "../team/ConnectDialog";
import { useActions } from "./actions";
import { Notices } from "./Notices";
import { Palette } from "./Palette";
import { afterImport, NOWHERE, placeIn, type Place } from "./place";
import { useShortcuts } from "./shortcuts";
import { Sidebar } from "./Sidebar";
import { Welcome } from "./Welcome";
import { Workspace } from "./Workspace";

export function App() {
  const status = usePolledStatus();
  const store = status.data?.store ?? null;
  const progress = status.data?.progress ?? null;
  const fault = status.error ? faultOf(status.error) : status.data?.error;

  const [remembered, setPlace] = useState(NOWHERE);
  const place = placeIn(remembered, store);
  if (place !== remembered) setPlace(place);
  const move = (change: Partial<Place>) => setPlace((before) => ({ ...before, ...change }));

  // These dialogs live up here because each may open another store, which replaces the workspace.
  const [inspection, setInspection] = useState<Inspection | null>(null);
  const [dialog, setDialog] = useState<SuiteDialog | "connect" | "export" | null>(null);
  const inDialog = inspection !== null || dialog !== null;
  if (dialog === "export" && !store) setDialog(null);
  const [shown, setShown] = useState<Query | null>(null);
  const [paletteOpen, setPaletteOpen] = useState(false);
  const { actions, working, inspecting } = useActions({
    hasStore: store !== null,
    readOnly: whyReadOnly(store),
    onInspected: setInspection,
    onDialog: setDialog,
    // The policy and the baseline were the reopened decision's.
    onToday: () => move({ gate: { ...place.gate, policy: null, baseline: null } }),
  });
  useShortcuts(actions, () => setPaletteOpen((open) => !open), !inDialog);

  return (
    <div className="app">
      <Sidebar
        store={store}
        page={store && place.page}
        actions={actions}
        onPage={(page) => move({ page })}
        onPalette={() => setPaletteOpen(true)}
      />
      <main aria-busy={status.isPending || working || undefined}>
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
            onShown={setShown}
          />
        )}
        {!store && fault && <Unreadable key={fault.message} fault={fault} actions={actions} />}
        {!store && !fault && !status.isPending && <Welcome store={null} actions={actions} />}
      </main>
      {paletteOpen && (
        <Palette store={store} place={place} actions={actions} onMove={move} onClose={() => setPaletteOpen(false)} />
      )}
      {inspection && (
        <ImportDialog
          chosen={inspection}
          progress={progress}
          onImported={(into, fitting, focus) =>
            setPlace((before) => ({ ...afterImport(before, into, fitting), ...(focus && { focus }) }))
          }
          onClose={() => setInspection(null)}
        />
      )}
      <SuiteDialogs
        open={dialog === "connect" || dialog === "export" ? null : dialog}
        store={store}
        filter={place.filter}
        progress={progress}
        onSaveExamples={actions.saveExamples}
        onMove={move}
        onClose={() => setDialog(null)}
      />
      {dialog === "export" && store && (
        <ExportDialog store={store} place={place} shown={shown} onClose={() => setDialog(null)} />
      )}
      {dialog === "connect" && <ConnectDialog onClose={() => setDialog(null)} />}
      <Drop readOnly={whyReadOnly(store)} occupied={inDialog || paletteOpen || working} onInspected={setInspection} />
      <Notices
        progress={inDialog && dialog !== "connect" && dialog !== "export" ? null : progress}
        inspecting={inspecting}
      />
    </div>
  );
}
