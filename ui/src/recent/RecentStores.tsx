import "./recent.css";

import { useRef } from "react";

import { Icon } from "../controls/Icon";
import { forget, useRecents } from "./memory";

type Props = { open: string | undefined; onOpen: (path: string) => void };

export function RecentStores({ open, onOpen }: Props) {
  const recents = useRecents(open);
  const section = useRef<HTMLElement>(null);
  if (recents.length === 0) return null;
  return (
    <section ref={section} className="card recents" aria-label="Recent stores" tabIndex={-1}>
      <h2 className="option-group">Recent stores</h2>
      <ul>
        {recents.map(({ path, name, missing }) => (
          <li key={path}>
            <button className="start" data-testid="recent" title={path} onClick={() => onOpen(path)}>
              <span>
                <span className="strong truncated">{name}</span>
                <span className="muted small truncated">
                  {missing && <b>Not found: </b>}
                  {path}
                </span>
              </span>
            </button>
            <button
              className="icon-button"
              data-testid="forget"
              aria-label={`Forget ${name}`}
              title="Forget it. The store itself is left as it is."
              onClick={() => {
                section.current?.focus();
                forget(path);
              }}
            >
              <Icon name="close" />
            </button>
          </li>
        ))}
      </ul>
    </section>
  );
}
