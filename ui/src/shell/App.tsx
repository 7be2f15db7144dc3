import "./shell.css";

import { useState } from "react";

import { faultOf } from "../backend/call";
import { usePolledStatus } from "../backend/status";
import type { Inspection } from "../bindings";
import { FaultNotice } from "../controls/FaultNotice";
import { ImportDialog } from "../import/ImportDialog";
import { SuiteDialogs, type SuiteDialog } from "../suite/SuiteDialogs";
import { useActions } from "./actions";
import { Notices } from "./Notices";
import { Palette } from "./Palette";
import { PastBanner } from "./PastBanner";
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
  const [dialog, setDialog] = useState<SuiteDialog | null>(null);
  const inDialog = inspection !== null || dialog !== null;
  const [paletteOpen, setPaletteOpen] = useState(false);
  const { actions, working, inspecting } = useActions({
    filter: place.filter,
    pinned: Boolean(store?.as_of),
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
        page={place.page}
        actions={actions}
        onPage={(page) => move({ page })}
        onPalette={() => setPaletteOpen(true)}
      />
      <main aria-busy={status.isPending || working || undefined}>
        {fault && (
          <div className="store-fault">
            <FaultNotice fault={fault} />
          </div>
        )}
        {store?.as_of && <PastBanner decision={store.as_of} onBack={actions.backToToday} />}
        {store && <Workspace key={store.path} store={store} place={place} actions={actions} onMove={move} />}
        {!store && !status.isPending && <Welcome store={null} actions={actions} />}
      </main>
      {paletteOpen && (
        <Palette store={store} place={place} actions={actions} onMove={move} onClose={() => setPaletteOpen(false)} />
      )}
      {inspection && (
        <ImportDialog
          chosen={inspection}
          progress={progress}
          onImported={(into, fitting) => setPlace((before) => afterImport(before, into, fitting))}
          onClose={() => setInspection(null)}
        />
      )}
      <SuiteDialogs
        open={dialog}
        store={store}
        filter={place.filter}
        progress={progress}
        onSaveExamples={actions.saveExamples}
        onMove={move}
        onClose={() => setDialog(null)}
      />
      <Notices progress={inDialog ? null : progress} inspecting={inspecting} />
    </div>
  );
}
