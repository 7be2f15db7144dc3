import type { Inspection, ProgressInfo, StoreInfo } from "../bindings";
import { ExportDialog } from "../export/ExportDialog";
import { AboutDialog } from "../help/AboutDialog";
import { KeysDialog } from "../help/KeysDialog";
import { LogDialog } from "../help/LogDialog";
import { ImportDialog } from "../import/ImportDialog";
import { RecentDialog } from "../recent/RecentDialog";
import { SuiteDialogs, type SuiteDialog } from "../suite/SuiteDialogs";
import { NO_SERVER, type Server } from "../team/address";
import { ConnectDialog } from "../team/ConnectDialog";
import type { Actions } from "./actions";
import { afterImport } from "./place";
import type { Navigation } from "./useNavigation";

export type PlainDialog = SuiteDialog | "export" | "save-view" | "copy-to-team" | "recent" | "keys" | "log" | "about";
export type Dialog =
  { name: PlainDialog } | { name: "import"; inspection: Inspection } | { name: "connect"; server: Server };

export function showsProgress(dialog: Dialog | null): boolean {
  return dialog?.name === "import" || dialog?.name === "run" || dialog?.name === "check";
}

type Props = {
  dialog: Dialog | null;
  store: StoreInfo | null;
  progress: ProgressInfo | null;
  navigation: Navigation;
  actions: Actions;
  onClose: () => void;
};

/** The dialogs that belong to no view. Most may open another store, which replaces the workspace. */
export function Dialogs({ dialog, store, progress, navigation: { place, move }, actions, onClose }: Props) {
  const name = dialog?.name;
  return (
    <>
      {dialog?.name === "import" && (
        <ImportDialog
          chosen={dialog.inspection}
          progress={progress}
          onImported={(into, fitting, focus) =>
            move((before) => ({ ...afterImport(before, into, fitting), ...(focus && { focus }) }))
          }
          onReadiness={() => {
            onClose();
            move((before) => ({ ...before, page: "readiness" }));
          }}
          onClose={onClose}
        />
      )}
      <SuiteDialogs
        open={name === "run" || name === "check" ? name : null}
        store={store}
        filter={place.filter}
        progress={progress}
        onSaveExamples={actions.saveExamples}
        onMove={move}
        onClose={onClose}
      />
      {(name === "export" || name === "save-view") && store && (
        <ExportDialog store={store} place={place} saving={name === "save-view"} onClose={onClose} />
      )}
      {name === "copy-to-team" && <ConnectDialog known={NO_SERVER} copying onClose={onClose} />}
      {dialog?.name === "connect" && <ConnectDialog known={dialog.server} onClose={onClose} />}
      {name === "recent" && <RecentDialog open={store?.path} onOpen={actions.openRecent} onClose={onClose} />}
      {name === "keys" && <KeysDialog onClose={onClose} />}
      {name === "log" && <LogDialog onClose={onClose} />}
      {name === "about" && <AboutDialog store={store} onClose={onClose} />}
    </>
  );
}
