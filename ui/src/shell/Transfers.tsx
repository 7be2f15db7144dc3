import { useCanWrite } from "../backend/access";
import type { Actions } from "./actions";

export function Transfers({ actions }: { actions: Actions }) {
  const canWrite = useCanWrite();
  return (
    <div className="cluster">
      {canWrite && (
        <button className="button" data-testid="import" onClick={actions.importFile}>
          Import
        </button>
      )}
      <button className="button" data-testid="export" onClick={actions.exportTable}>
        Export
      </button>
    </div>
  );
}
