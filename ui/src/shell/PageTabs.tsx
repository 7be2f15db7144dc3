import type { StoreInfo } from "../bindings";
import { canBeSaved, tabsOf } from "./place";
import { PAGE_NAMES, sectionOf, type Page } from "./sections";

type Props = { store: StoreInfo; page: Page; onShow: (page: Page) => void; onSave: () => void };

export function PageTabs({ store, page, onShow, onSave }: Props) {
  const section = sectionOf(page);
  if (!section || section.pages.length < 2) return null;
  return (
    <nav className="page-tabs" aria-label={section.name}>
      {tabsOf(store, section, page).map((tab) => (
        <button
          key={tab}
          data-testid={`page-${tab}`}
          aria-current={tab === page ? "page" : undefined}
          onClick={() => onShow(tab)}
        >
          {PAGE_NAMES[tab]}
        </button>
      ))}
      {canBeSaved(store, page) && (
        <button className="page-tabs-action" data-testid="save-view" onClick={onSave}>
          Save view…
        </button>
      )}
    </nav>
  );
}
