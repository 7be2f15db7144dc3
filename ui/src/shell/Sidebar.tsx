import * as Dropdown from "@radix-ui/react-dropdown-menu";

import { canWrite } from "../backend/access";
import type { StoreInfo } from "../bindings";
import { Icon } from "../controls/Icon";
import { Menu, MenuItem } from "../controls/Menu";
import { capitalised, counted } from "../controls/words";
import type { Actions } from "./actions";
import { pageGroups, type Page } from "./place";
import { shortcut } from "./shortcuts";
import { chooseTheme, THEME_CHOICES, useThemeChoice } from "./theme";

type Props = {
  store: StoreInfo | null;
  page: Page | null;
  actions: Actions;
  onPage: (page: Page) => void;
  onPalette: () => void;
};

export function Sidebar({ store, page: present, actions, onPage, onPalette }: Props) {
  return (
    <aside className="sidebar">
      <p className="brand">
        <Icon name="sight" /> Backsight
      </p>
      <nav aria-label="Views">
        {pageGroups(store).map(({ name, pages }) => (
          <div key={name} role="group" aria-label={name ?? "Shipping"}>
            {name && <p className="nav-group">{name}</p>}
            {pages.map((page) => (
              <button
                key={page}
                className="nav-item"
                data-testid={`nav-${page}`}
                aria-current={page === present ? "page" : undefined}
                disabled={!store}
                onClick={() => onPage(page)}
              >
                <Icon name={page} /> {capitalised(page)}
              </button>
            ))}
          </div>
        ))}
      </nav>
      <button className="nav-item muted" onClick={onPalette}>
        <span className="option-label">Commands</span> <kbd>{shortcut("K")}</kbd>
      </button>
      <StoreMenu store={store} actions={actions} />
    </aside>
  );
}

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

function StoreMenu({ store, actions }: Pick<Props, "store" | "actions">) {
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
      <MenuItem keys={shortcut("O")} onSelect={actions.openStore}>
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
            onSelect={() => chooseTheme(choice)}
          >
            <span className="option-label">{capitalised(choice)}</span>
            {choice === theme && <Icon name="check" />}
          </Dropdown.RadioItem>
        ))}
      </Dropdown.RadioGroup>
    </Menu>
  );
}
