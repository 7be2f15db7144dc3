import type { Shift } from "../bindings";
import { Icon, type IconName } from "../controls/Icon";
import { capitalised } from "../controls/words";

const ICONS: Record<Shift, IconName> = {
  regressed: "descending",
  incomplete: "not_established",
  improved: "ascending",
  varied: "varied",
  unchanged: "descriptive",
};

const MEANINGS: Partial<Record<Shift, string>> = {
  incomplete: "One side lacks a result",
  varied: "Its share of passes moved by too little to tell from chance",
};

export function ShiftLabel({ shift }: { shift: Shift }) {
  return (
    <span className="finding" data-shift={shift} title={MEANINGS[shift]}>
      <Icon name={ICONS[shift]} />
      {capitalised(shift)}
    </span>
  );
}
