import type { Depth, Dimension, PanelView, Query } from "../bindings";
import { options, Select } from "../controls/Select";
import { takesRange } from "../filter/filter";
import { PERIODS, sliceable, type Choices } from "./choices";
import { CostInput } from "./CostInput";

/** `query` is the one last asked for, so a picker shows its new value before the answer comes. */
export type Picking = {
  query: Query;
  dimensions: Dimension[];
  /** A picker of dimensions is about to be used. */
  onApproach: () => void;
  onPick: (pick: Choices) => void;
};

const DEPTHS: { depth: Depth; label: string }[] = [
  { depth: "plan_inclusion", label: "anywhere in the plan" },
  { depth: "top3", label: "in the first three" },
  { depth: "top1", label: "first" },
];

export function ByPicker({ picking: { query, dimensions, onApproach, onPick } }: { picking: Picking }) {
  return (
    <label className="picker-label" onPointerEnter={onApproach} onFocus={onApproach}>
      Slice by
      <Select data-testid="by" value={query.by[0] ?? ""} onChoose={(by) => onPick({ by: by || null })}>
        <option value="">none</option>
        {options([...new Set([...sliceable(dimensions).map(({ name }) => name), ...query.by])])}
      </Select>
    </label>
  );
}

type AlongProps = { label: string; names: string[]; along: string | null; picking: Picking };

function AlongPicker({ label, names, along, picking: { query, onApproach, onPick } }: AlongProps) {
  const value = query.along ?? along ?? "";
  return (
    <label className="picker-label" onPointerEnter={onApproach} onFocus={onApproach}>
      {label}
      <Select data-testid="along" value={value} onChoose={(name) => onPick({ along: name })}>
        {!names.includes(value) && <option value={value}>{value || "none"}</option>}
        {options(names)}
      </Select>
    </label>
  );
}

function DepthPicker({ picking: { query, onPick } }: { picking: Picking }) {
  return (
    <label className="picker-label">
      Expected skill
      <Select
        data-testid="depth"
        value={query.depth ?? "plan_inclusion"}
        onChoose={(value) => onPick({ depth: DEPTHS.find(({ depth }) => depth === value)?.depth })}
      >
        {DEPTHS.map(({ depth, label }) => (
          <option key={depth} value={depth}>
            {label}
          </option>
        ))}
      </Select>
    </label>
  );
}

export function ChartPickers({ chart, panel, picking }: { chart: string; panel: PanelView; picking: Picking }) {
  const along = (label: string, names: string[]) => (
    <AlongPicker label={label} names={names} along={panel.along} picking={picking} />
  );
  const dimensions = picking.dimensions.filter((one) => !one.hindsight && !takesRange(one)).map(({ name }) => name);
  if (chart === "pnl") return <CostInput cost={picking.query.cost_bps} onCost={(cost) => picking.onPick({ cost })} />;
  if (chart === "timeline" || chart === "periods") return along("Period", PERIODS);
  if (chart === "floor") return along("Along", dimensions);
  if (chart !== "heat_map") return null;
  return (
    <>
      {/* Reported figures can only run along their runs. */}
      {!panel.id.reported && along("Along", dimensions)}
      <DepthPicker picking={picking} />
    </>
  );
}
