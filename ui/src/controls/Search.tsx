import { useState } from "react";

import { Icon } from "./Icon";
import { useDebounced } from "./useDebounced";

const SETTLE_MS = 200;

/** `text` is what to search for. While `isSettling`, it lags behind what is typed. */
export function useSearch() {
  const [typed, setTyped] = useState("");
  const text = useDebounced(typed.trim(), SETTLE_MS);
  return { typed, setTyped, text, isSettling: typed.trim() !== text };
}

type Props = { search: ReturnType<typeof useSearch>; label: string; testId: string; placeholder?: string };

export function SearchBox({ search, label, testId, placeholder = "Search" }: Props) {
  return (
    <label className="search">
      <Icon name="search" />
      <input
        className="input"
        data-testid={testId}
        aria-label={label}
        placeholder={placeholder}
        spellCheck={false}
        value={search.typed}
        onChange={(event) => search.setTyped(event.target.value)}
      />
    </label>
  );
}
