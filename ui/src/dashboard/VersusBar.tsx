import { call, faultOf } from "../backend/call";
import { isLoading, useReading, useStoreQuery } from "../backend/reading";
import { commands, type ComparedOn, type Versus } from "../bindings";
import { FaultNotice } from "../controls/FaultNotice";
import { Icon } from "../controls/Icon";
import { Select } from "../controls/Select";
import { capitalised } from "../controls/words";
import { standing, swapped, withSide, type Side } from "./versus";

const MEASURES: { on: ComparedOn; label: string }[] = [
  { on: "direction", label: "Calls" },
  { on: "calibration", label: "Probabilities" },
  { on: "ranges", label: "Ranges" },
];

type Props = { chosen: Versus | null; used: Versus | null; onChoose: (versus: Versus) => void };

/** Apart from the panel, so that a pair with nothing in common can still be changed. */
export function VersusBar({ chosen, used, onChoose }: Props) {
  const { filter } = useReading();
  const found = useStoreQuery(["values", filter, "system", ""], () =>
    call(commands.dimensionValues(filter, "system", "")),
  );
  const names = found.data?.values.map(({ value }) => value) ?? [];
  const versus = standing(chosen, used, names);
  const unpaired = versus.baseline === "" || versus.candidate === "";
  const on = versus.on ?? used?.on ?? "";

  const picker = (side: Side) => (
    <label className="picker-label">
      {capitalised(side)}
      <Select
        data-testid={`versus-${side}`}
        value={versus[side]}
        disabled={unpaired}
        onChoose={(name) => onChoose(withSide(versus, side, name))}
      >
        {!names.includes(versus[side]) && <option value={versus[side]}>{versus[side] || "none"}</option>}
        {names.map((name) => (
          <option key={name} value={name}>
            {name}
          </option>
        ))}
      </Select>
    </label>
  );

  return (
    <div className="card versus" role="group" aria-label="What to compare" aria-busy={isLoading(found) || undefined}>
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
          onChoose={(value) =>
            onChoose({ ...versus, on: MEASURES.find((measure) => measure.on === value)?.on ?? null })
          }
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
