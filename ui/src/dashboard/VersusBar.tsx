import { faultOf } from "../backend/call";
import { isLoading } from "../backend/reading";
import type { ComparedOn, Versus } from "../bindings";
import { FaultNotice } from "../controls/FaultNotice";
import { Icon } from "../controls/Icon";
import { options, Select } from "../controls/Select";
import { capitalised } from "../controls/words";
import { useMeasure } from "./useMeasure";
import { useSystems } from "./useSystems";
import { byDatasets, standing, swapped, withSide, type Side } from "./versus";

const MEASURES: { on: ComparedOn; label: string }[] = [
  { on: "direction", label: "Calls" },
  { on: "calibration", label: "Probabilities" },
  { on: "outcomes", label: "Several outcomes" },
  { on: "estimates", label: "Estimates" },
  { on: "ranges", label: "Ranges" },
  { on: "runs", label: "Runs" },
  { on: "routing", label: "Routing" },
];

type Props = { chosen: Versus | null; used: Versus | null; onChoose: (versus: Versus) => void };

/** Apart from the panel, so that a pair with nothing in common can still be changed. */
export function VersusBar({ chosen, used, onChoose }: Props) {
  const found = useSystems();
  const { names = [], datasets = [] } = found.data ?? {};
  const versus = standing(chosen, used, names);
  const unpaired = versus.baseline === "" || versus.candidate === "";
  const measuring = useMeasure(versus, names, onChoose);
  const on = measuring.pending ?? versus.on ?? used?.on ?? "";

  const picker = (side: Side) => (
    <label className="picker-label">
      {capitalised(side)}
      <Select
        data-testid={`versus-${side}`}
        value={versus[side]}
        disabled={unpaired}
        onChoose={(name) => onChoose(withSide(versus, side, name, datasets))}
      >
        {!names.includes(versus[side]) && <option value={versus[side]}>{versus[side] || "none"}</option>}
        {datasets.length === 0
          ? options(names)
          : [...byDatasets(names, datasets)].map(([label, systems]) => (
              <optgroup key={label} label={label}>
                {options(systems)}
              </optgroup>
            ))}
      </Select>
    </label>
  );

  return (
    <div
      className="card versus"
      role="group"
      aria-label="What to compare"
      aria-busy={isLoading(found) || measuring.pending !== null || undefined}
    >
      {picker("baseline")}
      <button
        className="icon-button"
        data-testid="versus-swap"
        aria-label="Swap the baseline and the candidate"
        title="Swap"
        disabled={unpaired}
        onClick={() => onChoose(swapped(versus))}
      >
        <Icon name="swap" />
      </button>
      {picker("candidate")}
      <label className="picker-label versus-on">
        On
        <Select
          data-testid="versus-on"
          value={on}
          disabled={unpaired}
          onChoose={(value) => {
            const picked = MEASURES.find((measure) => measure.on === value);
            if (picked) measuring.choose(picked.on);
          }}
        >
          {on === "" && <option value="">whatever both give</option>}
          {MEASURES.map((measure) => (
            <option key={measure.on} value={measure.on}>
              {measure.label}
            </option>
          ))}
        </Select>
      </label>
      {found.error && <FaultNotice fault={faultOf(found.error)} onRetry={found.refetch} />}
    </div>
  );
}
