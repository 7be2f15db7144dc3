import { Command } from "cmdk";
import { useState } from "react";

import { call, faultOf } from "../backend/call";
import { isLoading, useReading, useStoreQuery } from "../backend/reading";
import { commands, type Filter } from "../bindings";
import { FaultNotice } from "../controls/FaultNotice";
import { Icon } from "../controls/Icon";
import { useDebounced } from "../controls/useDebounced";
import { capitalised, counted, grouped } from "../controls/words";
import { Tick } from "../plans/fields";
import { excludedValues, takesOneValue, toggled, valuesOf, without, withValues } from "./filter";
import { FilterChip, type Openable } from "./FilterChip";

type Props = Openable & {
  dimension: string;
  /** Always in the bar, rather than added. */
  standing: boolean;
  onChange: (filter: Filter) => void;
};

function onlyExcludes(filter: Filter, dimension: string): boolean {
  return valuesOf(filter, dimension).length === 0 && excludedValues(filter, dimension).length > 0;
}

export function ValuesFilter({ dimension, standing, open, onOpenChange, onChange }: Props) {
  const { filter } = useReading();
  const excluding = onlyExcludes(filter, dimension);
  const values = excluding ? excludedValues(filter, dimension) : valuesOf(filter, dimension);
  return (
    <FilterChip
      dimension={dimension}
      testId={`filter-${dimension}`}
      active={values.length > 0}
      title={values.join(", ")}
      open={open}
      onOpenChange={onOpenChange}
      summary={
        <>
          <span className="muted truncated">{standing ? capitalised(dimension) : dimension}</span>
          {excluding && <span>not</span>}
          <span className="truncated">{values[0] ?? (dimension === "evidence" ? "any" : "all")}</span>
          {values.length > 1 && <span>+{values.length - 1}</span>}
        </>
      }
    >
      <ValueList dimension={dimension} onChange={onChange} onDone={() => onOpenChange(false)} />
    </FilterChip>
  );
}

function ValueList({ dimension, onChange, onDone }: Pick<Props, "dimension" | "onChange"> & { onDone: () => void }) {
  const { filter } = useReading();
  const [typed, setTyped] = useState("");
  const search = useDebounced(typed, 150);
  const rest = without(filter, dimension);
  const found = useStoreQuery(["values", rest, dimension, search], () =>
    call(commands.dimensionValues(rest, dimension, search)),
  );

  const single = takesOneValue(dimension);
  const [excluding, setExcluding] = useState(onlyExcludes(filter, dimension));
  const ticked = excluding ? excludedValues(filter, dimension) : valuesOf(filter, dimension);
  const toggle = (value: string) => {
    const values = ticked.includes(value) ? ticked.filter((other) => other !== value) : [...ticked, value];
    onChange(excluding ? withValues(filter, dimension, values, true) : toggled(filter, dimension, value));
  };
  const listed = found.data?.values ?? [];
  // A ticked value that the other conditions rule out must still be there to untick.
  const unlisted =
    found.data && search === "" ? ticked.filter((one) => !listed.some(({ value }) => value === one)) : [];
  const options = [...unlisted.map((value) => ({ value, count: null })), ...listed];

  return (
    <>
      <Command
        label={`Values of ${dimension}`}
        shouldFilter={false}
        vimBindings={false}
        aria-busy={isLoading(found) || typed !== search || undefined}
      >
        <Command.Input className="list-search" placeholder="Search" value={typed} onValueChange={setTyped} />
        {found.error && <FaultNotice fault={faultOf(found.error)} onRetry={found.refetch} />}
        <Command.List>
          {found.data && <Command.Empty>{search ? "No value matches." : `No row has a ${dimension}.`}</Command.Empty>}
          {options.map(({ value, count }) => (
            <Command.Item
              key={value}
              // cmdk trims its values, and these may differ only by spaces.
              value={JSON.stringify(value)}
              className="option"
              data-testid="filter-value"
              data-filter-value={value}
              aria-checked={ticked.includes(value)}
              onSelect={() => {
                toggle(value);
                if (single) onDone();
              }}
            >
              <span className="tick" data-single={single}>
                <Icon name="check" />
              </span>
              <span className="option-label" title={value}>
                {value}
              </span>
              {count !== null && <span className="muted small">{grouped(count)}</span>}
            </Command.Item>
          ))}
        </Command.List>
      </Command>
      {!single && (
        <div className="popover-foot">
          <Tick
            label="Leave the ticked ones out"
            testId="filter-exclude"
            value={excluding}
            onEdit={(next) => {
              setExcluding(next);
              if (ticked.length > 0) onChange(withValues(filter, dimension, ticked, next));
            }}
          />
        </div>
      )}
      {found.data && found.data.total > listed.length && (
        <p className="popover-foot">
          {grouped(listed.length)} of {counted(found.data.total, "value")}. Search for the rest.
        </p>
      )}
      {ticked.length > 0 && (
        <p className="popover-foot">
          <button
            className="link"
            onClick={() => {
              onChange(rest);
              onDone();
            }}
          >
            Remove this filter
          </button>
        </p>
      )}
    </>
  );
}
