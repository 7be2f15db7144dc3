import { useState } from "react";

import { isLoading, useDimensions, useReading } from "../backend/reading";
import type { Filter } from "../bindings";
import { Field } from "../controls/Field";
import { Form } from "../controls/Form";
import { Tick } from "../plans/fields";
import { parseRange, presets, rangeLabel, type DayRange } from "./days";
import { FilterChip } from "./FilterChip";

const MOVING = [
  { label: "Since a week ago", from: "7d", to: null },
  { label: "Since a month ago", from: "1m", to: null },
];

type Props = {
  onChange: (filter: Filter) => void;
  /** Its days are always those on which things were said. */
  said?: boolean;
};

export function DatesFilter({ onChange, said = false }: Props) {
  const { store, filter } = useReading();
  const [open, setOpen] = useState(false);
  const name = filter.date === "made" ? "Made" : "Dates";
  return (
    <FilterChip
      dimension="dates"
      testId="filter-dates"
      active={(filter.from ?? filter.to) !== null}
      popoverClass="dates"
      open={open}
      onOpenChange={setOpen}
      summary={
        <>
          <span className="muted">{said ? "Said" : name}</span>
          <span>{rangeLabel(filter)}</span>
        </>
      }
    >
      <DatesForm
        onChoose={({ from, to }) => {
          onChange({ ...filter, from, to });
          setOpen(false);
        }}
      />
      <div className="popover-foot stack">
        {!said && (
          <Tick
            label="By the day a forecast was made, not the day it is due"
            testId="dates-made"
            value={filter.date === "made"}
            onEdit={(made) => onChange({ ...filter, date: made ? "made" : undefined })}
          />
        )}
        <p>Days are in the store’s zone, {store.zone}.</p>
      </div>
    </FilterChip>
  );
}

function DatesForm({ onChoose }: { onChoose: (range: DayRange) => void }) {
  const { filter } = useReading();
  // Without the present dates, or each preset would count back from the one before.
  const undated = { ...filter, from: null, to: null };
  const span = useDimensions(undated);
  const { first_day: firstDay, last_day: lastDay } = span.data ?? {};

  const [typed, setTyped] = useState({ from: filter.from ?? "", to: filter.to ?? "" });
  const [problem, setProblem] = useState<string | null>(null);

  const field = (end: "from" | "to", label: string) => (
    <Field
      label={label}
      data-testid={`dates-${end}`}
      placeholder="YYYY-MM-DD"
      title="A date, or a count back from today: 7d, 2w, 3m or 1y"
      value={typed[end]}
      onEdit={(value) => {
        setTyped({ ...typed, [end]: value });
        setProblem(null);
      }}
    />
  );
  const daysOf = (preset: DayRange) => {
    if (!preset.from) return firstDay && lastDay && rangeLabel({ from: firstDay, to: lastDay });
    return preset.to ? rangeLabel(preset) : "moves with today";
  };

  return (
    <Form
      busy={isLoading(span)}
      onSubmit={() => {
        const range = parseRange(typed.from, typed.to);
        if ("problem" in range) setProblem(range.problem);
        else onChoose(range);
      }}
    >
      <div className="dates-fields">
        {field("from", "From")}
        {field("to", "To")}
        <button className="button primary" data-testid="dates-apply">
          Apply
        </button>
      </div>
      {problem && (
        <p className="dates-problem" role="alert">
          {problem}
        </p>
      )}
      <div className="dates-presets">
        {[{ label: "All dates", from: null, to: null }, ...presets(lastDay ?? ""), ...MOVING].map((preset) => (
          <button key={preset.label} type="button" className="option" onClick={() => onChoose(preset)}>
            <span className="option-label">{preset.label}</span>
            <span className="muted small">{daysOf(preset)}</span>
          </button>
        ))}
      </div>
    </Form>
  );
}
