import { useEffect, useEffectEvent, useState } from "react";

import { useDebounced } from "../controls/useDebounced";

const MOST_BPS = 10_000;

/** Null for a blank, and undefined for what cannot be a cost. */
function parseCost(text: string): number | null | undefined {
  if (text === "") return null;
  const cost = Number(text);
  return cost >= 0 && cost <= MOST_BPS ? cost : undefined;
}

export function CostInput({ cost, onCost }: { cost: number | null; onCost: (cost: number | null) => void }) {
  const [typed, setTyped] = useState(cost === null ? "" : String(cost));
  const settled = useDebounced(typed, 300);
  const invalid = parseCost(typed) === undefined;

  const report = useEffectEvent((text: string) => {
    const next = parseCost(text);
    if (next !== undefined && next !== cost) onCost(next);
  });
  useEffect(() => report(settled), [settled]);

  return (
    <label className="picker-label" aria-busy={typed !== settled || undefined}>
      Cost a trade (bps)
      <input
        className="input cost"
        data-testid="cost"
        type="number"
        min={0}
        max={MOST_BPS}
        step="any"
        placeholder="0"
        aria-invalid={invalid}
        value={typed}
        onChange={(event) => setTyped(event.target.value)}
      />
      {invalid && (
        <span className="field-problem" role="alert">
          Not applied: a cost is from 0 to {MOST_BPS}.
        </span>
      )}
    </label>
  );
}
