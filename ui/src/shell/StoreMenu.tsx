import * as Dropdown from "@radix-ui/react-dropdown-menu";

import { canWrite } from "../backend/access";
import type { StoreInfo } from "../bindings";
import { Icon } from "../controls/Icon";
import { Menu, MenuItem } from "../controls/Menu";
import { capitalised, counted } from "../controls/words";
import { useRecents } from "../recent/memory";
import type { Actions } from "./actions";
import { THEME_CHOICES } from "./commands";
import { keysOf } from "./keys";
import { useThemeChoice } from "./theme";

const MOST_RECENTS_SHOWN = 5;

function holdings({ forecasts, runs, prices, reported, contracts }: StoreInfo): string[] {
  const held = [
    forecasts > 0 && counted(forecasts, "forecast"),
    runs > 0 && counted(runs, "run"),
    prices > 0 && counted(prices, "price"),
    reported > 0 && counted(reported, "reported figure"),
    contracts > 0 && counted(contracts, "contract"),
  ];
  return held.filter((line) => line !== false);
}

export function StoreMenu({ store, actions }: { store: StoreInfo | null; actions: Actions }) {
  const recents = useRecents(store?.path);
  const theme = useThemeChoice();
  return (
    <Menu
      align="start"
      trigger={
        <button className="store-button" data-testid="store-menu" title={store?.path}>
          <span>
            <span className="truncated strong">{store?.name ?? "No store open"}</span>
            {store &&
              holdings(store).map((line) => (
                <span key={line} className="holding muted small">
                  {line}
                </span>
              ))}
          </span>
          <Icon name="down" />
        </button>
      }
    >
      {recents.length > 0 && (
        <>
          <Dropdown.Label className="option-group">Recent stores</Dropdown.Label>
          {recents.slice(0, MOST_RECENTS_SHOWN).map(({ path, name, missing }) => (
            <MenuItem
              key={path}
              testId="menu-recent"
              aside={missing ? "Not found" : undefined}
              onSelect={() => actions.openRecent(path)}
            >
              <span title={path}>{name}</span>
            </MenuItem>
          ))}
          <MenuItem testId="all-recents" onSelect={() => actions.openDialog("recent")}>
            All recent stores…
          </MenuItem>
          <Dropdown.Separator className="separator" />
        </>
      )}
      <MenuItem aside={keysOf("open")} onSelect={actions.openStore}>
        Open a store…
      </MenuItem>
      <MenuItem onSelect={actions.newStore}>New store…</MenuItem>
      <MenuItem testId="connect" onSelect={actions.connect}>
        Connect to a team store…
      </MenuItem>
      <MenuItem onSelect={actions.openDemo}>Open the demo</MenuItem>
      {canWrite(store) && (
        <MenuItem testId="import-folder" onSelect={actions.importFolder}>
          Import a folder…
        </MenuItem>
      )}
      <Dropdown.Separator className="separator" />
      <Dropdown.Label className="option-group">Theme</Dropdown.Label>
      <Dropdown.RadioGroup value={theme}>
        {THEME_CHOICES.map((choice) => (
          <Dropdown.RadioItem
            key={choice}
            value={choice}
            className="option"
            data-testid={`theme-${choice}`}
            onSelect={() => actions.chooseTheme(choice)}
          >
            <span className="option-label">{capitalised(choice)}</span>
            {choice === theme && <Icon name="check" />}
          </Dropdown.RadioItem>
        ))}
      </Dropdown.RadioGroup>
    </Menu>
  );
}
