import type { Shift } from "../bindings";
import { Icon, type IconName } from "../controls/Icon";
import { capitalised } from "../controls/words";

const ICONS: Record<Shift, IconName> = {
  regressed: "descending",
  incomplete: "not_established",
  improved: "ascending",
  unchanged: "descriptive",
};

export function ShiftLabel({ shift }: { shift: Shift }) {
  return (
    <span className="finding" data-shift={shift} title={shift === "incomplete" ? "One side lacks a result" : undefined}>
      <Icon name={ICONS[shift]} />
      {capitalised(shift)}
    </span>
  );
}
