import { useState } from "react";

import type { StoreInfo } from "../bindings";
import { Icon } from "../controls/Icon";
import { focusView } from "../controls/useViewFocus";
import { capitalised } from "../controls/words";
import { AlertCount } from "../overview/AlertCount";
import type { Actions } from "./actions";
import { keysOf } from "./keys";
import { entryTo, isFilled, sectionsOf } from "./place";
import { sectionOf, type Page } from "./sections";
import { StoreMenu } from "./StoreMenu";
import type { Navigation } from "./useNavigation";

type Props = { store: StoreInfo | null; navigation: Navigation; actions: Actions };

export function Sidebar({ store, navigation, actions }: Props) {
  const present = store && navigation.place.page;
  const open = sectionOf(present);
  const [lastPages, setLastPages] = useState<Partial<Record<string, Page>>>({});
  if (present && open && lastPages[open.id] !== present) setLastPages({ ...lastPages, [open.id]: present });
  // Not `disabled`, which would drop the focus on reaching the last step.
  const step = (way: "back" | "forward") => (
    <button
      className="icon-button"
      data-testid={way}
      aria-label={capitalised(way)}
      aria-disabled={!navigation[way]}
      title={`${capitalised(way)} (${keysOf(way) ?? ""})`}
      onClick={() => navigation[way]?.()}
    >
      <Icon name={way === "back" ? "left" : "right"} />
    </button>
  );

  return (
    <aside className="sidebar" aria-label="Sidebar">
      <button className="button primary skip" data-testid="skip" onClick={focusView}>
        Skip to the view
      </button>
      <div className="sidebar-head">
        <p className="brand">
          <Icon name="sight" /> Backsight
        </p>
        {step("back")}
        {step("forward")}
      </div>
      <nav aria-label="Places">
        {sectionsOf(store).map((section) => (
          <button
            key={section.id}
            className={store && !section.pages.some((page) => isFilled(store, page)) ? "nav-item muted" : "nav-item"}
            data-testid={`nav-${section.id}`}
            data-pages={section.pages.join(" ")}
            aria-current={section.id === open?.id ? "page" : undefined}
            disabled={!store}
            onClick={() => {
              const page = store && entryTo(store, section, lastPages[section.id]);
              if (page) actions.show(page);
            }}
          >
            <Icon name={section.icon} /> {section.name}
            {store && section.id === "overview" && (
              <AlertCount key={`${store.path} ${store.access.preview}`} store={store} />
            )}
          </button>
        ))}
      </nav>
      <button className="nav-item muted" onClick={actions.togglePalette}>
        <span className="option-label">Commands</span> <kbd>{keysOf("palette")}</kbd>
      </button>
      <StoreMenu store={store} actions={actions} />
    </aside>
  );
}
