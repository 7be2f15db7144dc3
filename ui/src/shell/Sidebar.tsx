import type { StoreInfo } from "../bindings";
import { Icon } from "../controls/Icon";
import { capitalised } from "../controls/words";
import type { Actions } from "./actions";
import { keysOf } from "./keys";
import { isFilled, pageGroups } from "./place";
import { StoreMenu } from "./StoreMenu";
import type { Navigation } from "./useNavigation";

type Props = { store: StoreInfo | null; navigation: Navigation; actions: Actions; onSkip: () => void };

export function Sidebar({ store, navigation, actions, onSkip }: Props) {
  const present = store && navigation.place.page;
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
      <button className="button primary skip" data-testid="skip" onClick={onSkip}>
        Skip to the view
      </button>
      <div className="sidebar-head">
        <p className="brand">
          <Icon name="sight" /> Backsight
        </p>
        {step("back")}
        {step("forward")}
      </div>
      <nav aria-label="Views">
        {pageGroups(store).map(({ name, pages }) => (
          <div key={name} role="group" aria-label={name ?? "Shipping"}>
            {name && <p className="nav-group">{name}</p>}
            {pages.map((page) => (
              <button
                key={page}
                className={store && !isFilled(store, page) ? "nav-item muted" : "nav-item"}
                data-testid={`nav-${page}`}
                aria-current={page === present ? "page" : undefined}
                disabled={!store}
                onClick={() => actions.show(page)}
              >
                <Icon name={page} /> {capitalised(page)}
              </button>
            ))}
          </div>
        ))}
      </nav>
      <button className="nav-item muted" onClick={actions.togglePalette}>
        <span className="option-label">Commands</span> <kbd>{keysOf("palette")}</kbd>
      </button>
      <StoreMenu store={store} actions={actions} />
    </aside>
  );
}
