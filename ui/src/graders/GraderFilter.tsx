import { useReading } from "../backend/reading";
import type { Filter } from "../bindings";
import { valuesOf } from "../filter/filter";
import { useOpenChip } from "../filter/FilterChip";
import { ValuesFilter } from "../filter/ValuesFilter";
import { NARROWING } from "./listing";

/** The part of the filter bar that applies to graders. Other conditions wait for the other views. */
export function GraderFilter({ onChange }: { onChange: (filter: Filter) => void }) {
  const { filter } = useReading();
  const chips = useOpenChip();
  const shown = NARROWING.filter((name) => name !== "check" || valuesOf(filter, name).length > 0);
  return (
    <div className="filter-bar" role="group" aria-label="Filter">
      {shown.map((dimension) => (
        <ValuesFilter
          key={dimension}
          dimension={dimension}
          standing
          {...chips.propsOf(dimension)}
          onChange={onChange}
        />
      ))}
    </div>
  );
}
