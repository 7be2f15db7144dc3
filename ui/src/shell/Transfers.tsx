import { useCanWrite } from "../backend/access";
import { Icon } from "../controls/Icon";
import { Menu, MenuItem } from "../controls/Menu";
import type { Actions } from "./actions";
import { shortcut } from "./shortcuts";

export function Transfers({ actions, canExport }: { actions: Actions; canExport: boolean }) {
  const canWrite = useCanWrite();
  return (
    <div className="cluster">
      {canWrite && (
        <button className="button" data-testid="import" onClick={actions.importFile}>
          Import
        </button>
      )}
      <Menu
        align="end"
        trigger={
          <button className="button" data-testid="export" disabled={!canExport}>
            Export <Icon name="down" />
          </button>
        }
      >
        <MenuItem testId="export-settled" keys={shortcut("E")} onSelect={() => actions.exportForecasts("settled")}>
          Settled forecasts…
        </MenuItem>
        <MenuItem testId="export-all" onSelect={() => actions.exportForecasts("all")}>
          All forecasts, with their status…
        </MenuItem>
        <p className="popover-foot">The filter applies to both.</p>
      </Menu>
    </div>
  );
}
