import { useState } from "react";

import { useDimensions, useReading } from "../backend/reading";
import type { Dimension, Filter, Inequality, Sign } from "../bindings";
import { Form } from "../controls/Form";
import { Select } from "../controls/Select";
import { isDayOrCount } from "./days";
import { allDimensions, bounded, boundsOf, NO_FILTER } from "./filter";
import { FilterChip, type Openable } from "./FilterChip";
import { boundInWords, SIGN_WORDS } from "./words";

type Props = Openable & { dimension: string; onChange: (filter: Filter) => void };

const ENDS: { id: string; name: string; signs: [Sign, Sign] }[] = [
  { id: "low", name: "Lower end", signs: [">=", ">"] },
  { id: "high", name: "Upper end", signs: ["<=", "<"] },
];

/** A number or a time, between two ends. */
export function RangeFilter({ dimension, open, onOpenChange, onChange }: Props) {
  const { filter } = useReading();
  const bounds = boundsOf(filter).filter((one) => one.dimension === dimension);
  return (
    <FilterChip
      dimension={dimension}
      testId="filter-inequality"
      active={bounds.length > 0}
      open={open}
      onOpenChange={onOpenChange}
      summary={
        <>
          <span className="muted truncated">{dimension}</span>
          <span className="truncated">{bounds.map(boundInWords).join(", ") || "any"}</span>
        </>
      }
    >
      <RangeForm
        dimension={dimension}
        bounds={bounds}
        onChoose={(chosen) => {
          onChange(bounded(filter, dimension, chosen));
          onOpenChange(false);
        }}
      />
    </FilterChip>
  );
}

function problemOf(value: string, kind: Dimension["kind"] | undefined): string | null {
  if (kind === "time" && !isDayOrCount(value)) return `“${value}” is not a day.`;
  if (kind === "number" && !Number.isFinite(Number(value)))
    return `“${value}” is not a number. Write it as 1500 or 0.75.`;
  return null;
}

type FormProps = { dimension: string; bounds: Inequality[]; onChoose: (bounds: Inequality[]) => void };

function RangeForm({ dimension, bounds, onChoose }: FormProps) {
  const kind = allDimensions(useDimensions(NO_FILTER).data).find(({ name }) => name === dimension)?.kind;
  const [ends, setEnds] = useState(() =>
    ENDS.map(
      ({ signs }) => bounds.find(({ sign }) => signs.includes(sign)) ?? { dimension, sign: signs[0], value: "" },
    ),
  );
  const [problem, setProblem] = useState<string | null>(null);
  const edit = (place: number, change: Partial<Inequality>) => {
    setEnds(ends.map((end, own) => (own === place ? { ...end, ...change } : end)));
    setProblem(null);
  };
  const submit = () => {
    const given = ends.map((end) => ({ ...end, value: end.value.trim() })).filter(({ value }) => value !== "");
    const [first] = given.flatMap(({ value }) => problemOf(value, kind) ?? []);
    if (first) setProblem(first);
    else onChoose(given);
  };

  return (
    <Form className="range-form" onSubmit={submit}>
      {ENDS.map(({ id, name, signs }, place) => (
        <div key={id} className="range-end">
          <Select
            aria-label={`${name}: how it compares`}
            data-testid={`range-${id}-sign`}
            value={ends[place]?.sign ?? ""}
            onChoose={(chosen) => edit(place, { sign: signs.find((sign) => sign === chosen) })}
          >
            {signs.map((sign) => (
              <option key={sign} value={sign}>
                {SIGN_WORDS[sign]}
              </option>
            ))}
          </Select>
          <input
            className="input"
            aria-label={name}
            data-testid={`range-${id}`}
            placeholder={kind === "time" ? "YYYY-MM-DD or 7d" : "any"}
            autoFocus={place === 0}
            value={ends[place]?.value ?? ""}
            onChange={(event) => edit(place, { value: event.target.value })}
          />
        </div>
      ))}
      {problem && (
        <p className="field-problem" role="alert">
          {problem}
        </p>
      )}
      <div className="cluster">
        <button className="button primary" data-testid="range-apply">
          Apply
        </button>
        {bounds.length > 0 && (
          <button type="button" className="link" data-testid="range-remove" onClick={() => onChoose([])}>
            Remove this filter
          </button>
        )}
      </div>
    </Form>
  );
}
