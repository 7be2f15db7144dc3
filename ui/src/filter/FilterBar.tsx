import "./filter.css";

import { Command } from "cmdk";
import { useRef, useState } from "react";

import { faultOf } from "../backend/call";
import { isLoading, useDimensions, useReading } from "../backend/reading";
import type { Dimension, Filter } from "../bindings";
import { FaultNotice } from "../controls/FaultNotice";
import { Icon } from "../controls/Icon";
import { Popover } from "../controls/Popover";
import { counted } from "../controls/words";
import { DatesFilter } from "./DatesFilter";
import {
  allDimensions,
  boundsOf,
  exclusionsOf,
  filteredDimensions,
  isFiltering,
  NO_FILTER,
  takesRange,
} from "./filter";
import { useOpenChip } from "./FilterChip";
import { RangeFilter } from "./RangeFilter";
import { ValuesFilter } from "./ValuesFilter";

const STANDING = ["system", "evidence", "client"];

export function FilterBar({ onChange }: { onChange: (filter: Filter) => void }) {
  const { filter } = useReading();
  // The open chip stays in the bar even with no value ticked, which is also how a new one begins.
  const openValues = useOpenChip();
  const openRange = useOpenChip();
  const excluded = exclusionsOf(filter).map(({ dimension }) => dimension);
  const bounded = boundsOf(filter).map(({ dimension }) => dimension);
  const shown = [...new Set([...STANDING, ...filteredDimensions(filter), ...excluded, ...openValues.dimensions])];
  const ranges = [...new Set([...bounded, ...openRange.dimensions])];
  const chip = (dimension: string) => (
    <ValuesFilter
      key={dimension}
      dimension={dimension}
      standing={STANDING.includes(dimension)}
      {...openValues.propsOf(dimension)}
      onChange={onChange}
    />
  );

  return (
    <div className="filter-bar" role="group" aria-label="Filter">
      {chip("system")}
      <DatesFilter onChange={onChange} />
      {shown.filter((dimension) => dimension !== "system").map(chip)}
      {ranges.map((dimension) => (
        <RangeFilter key={dimension} dimension={dimension} {...openRange.propsOf(dimension)} onChange={onChange} />
      ))}
      <button
        className="button chip"
        data-testid="filter-last-only"
        data-active={filter.last_only}
        aria-pressed={filter.last_only}
        title="Each question’s last forecast only"
        onClick={() => onChange({ ...filter, last_only: !filter.last_only })}
      >
        <span className="tick">
          <Icon name="check" />
        </span>
        <span className={filter.last_only ? undefined : "muted"}>Last only</span>
      </button>
      <div className="cluster">
        <AddFilter
          taken={[...shown, ...ranges]}
          onChoose={(chosen) => (takesRange(chosen) ? openRange.open(chosen.name) : openValues.open(chosen.name))}
        />
        {isFiltering(filter) && (
          <button className="link" data-testid="filter-clear" onClick={() => onChange(NO_FILTER)}>
            Clear
          </button>
        )}
      </div>
    </div>
  );
}

function AddFilter({ taken, onChoose }: { taken: string[]; onChoose: (dimension: Dimension) => void }) {
  const [open, setOpen] = useState(false);
  const chosen = useRef<Dimension | null>(null);
  const dimensions = useDimensions(useReading().filter, open);
  const offered = allDimensions(dimensions.data).filter(({ name }) => !taken.includes(name));

  return (
    <Popover
      label="Filter on a dimension"
      className="picker"
      open={open}
      onOpenChange={setOpen}
      // The new chip opens only now, or the focus coming back here would close it again.
      onCloseAutoFocus={(event) => {
        if (chosen.current === null) return;
        event.preventDefault();
        onChoose(chosen.current);
        chosen.current = null;
      }}
      trigger={
        <button className="button muted" data-testid="filter-add">
          <Icon name="plus" /> Filter
        </button>
      }
    >
      <Command label="Dimensions" vimBindings={false} aria-busy={isLoading(dimensions) || undefined}>
        <Command.Input className="list-search" placeholder="Filter on…" />
        {dimensions.error && <FaultNotice fault={faultOf(dimensions.error)} onRetry={dimensions.refetch} />}
        <Command.List>
          {dimensions.data && <Command.Empty>No such dimension.</Command.Empty>}
          {offered.map((dimension) => (
            <Command.Item
              key={dimension.name}
              value={dimension.name}
              className="option"
              data-testid={`filter-${dimension.name}`}
              onSelect={() => {
                chosen.current = dimension;
                setOpen(false);
              }}
            >
              <span className="option-label">{dimension.name}</span>
              <span className="muted small">
                {takesRange(dimension) ? `a ${dimension.kind}` : counted(dimension.distinct, "value")}
              </span>
            </Command.Item>
          ))}
        </Command.List>
      </Command>
    </Popover>
  );
}
