import { useId, type KeyboardEvent, type ReactNode } from "react";

import { grouped } from "./words";

type Props<T> = {
  label: string;
  tabs: { id: T; name: string; count: number }[];
  chosen: T;
  tools?: ReactNode;
  onChoose: (id: T) => void;
  children: ReactNode;
};

export function Tabs<T extends string>({ label, tabs, chosen, tools, onChoose, children }: Props<T>) {
  const prefix = useId();
  const step = ({ key }: KeyboardEvent) => {
    if (key !== "ArrowLeft" && key !== "ArrowRight") return;
    const at = tabs.findIndex(({ id }) => id === chosen);
    const next = tabs.at((at + (key === "ArrowLeft" ? -1 : 1)) % tabs.length);
    if (!next) return;
    onChoose(next.id);
    document.getElementById(prefix + next.id)?.focus();
  };
  return (
    <>
      <div className="tabs">
        <div role="tablist" aria-label={label} onKeyDown={step}>
          {tabs.map(({ id, name, count }) => (
            <button
              key={id}
              id={prefix + id}
              role="tab"
              data-testid={`tab-${id}`}
              aria-selected={id === chosen}
              tabIndex={id === chosen ? 0 : -1}
              onClick={() => onChoose(id)}
            >
              {name} <span className="muted small">{grouped(count)}</span>
            </button>
          ))}
        </div>
        <div className="cluster">{tools}</div>
      </div>
      <div className="stack" role="tabpanel" aria-labelledby={prefix + chosen}>
        {children}
      </div>
    </>
  );
}
