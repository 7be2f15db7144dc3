import "./plans.css";

import { useId, type ComponentProps, type ReactNode } from "react";

import { Field } from "../controls/Field";
import { Select } from "../controls/Select";

type Common = { label: string; testId: string };
type Edited = Common & { value: string; onEdit: (value: string) => void };

type ChoiceProps<T> = Common & {
  value: T | "";
  /** Values, or values with their words. */
  options: readonly (T | readonly [T, string])[];
  /** The words for choosing nothing, where that is allowed. */
  none?: string;
  disabled?: boolean;
  onChoose: (value: T) => void;
};

/** A value that is not among the options is kept, so that opening a form never changes a plan. */
export function Choice<T extends string>({ label, testId, value, options, none, disabled, onChoose }: ChoiceProps<T>) {
  const pairs = options.map((option) => (typeof option === "string" ? ([option, option] as const) : option));
  const isListed = value === "" || pairs.some(([one]) => one === value);
  return (
    <label className="field">
      {label}
      <Select data-testid={testId} value={value} disabled={disabled} onChoose={(chosen) => onChoose(chosen as T)}>
        {(none !== undefined || value === "") && (
          <option value="" disabled={none === undefined}>
            {none ?? "Choose…"}
          </option>
        )}
        {!isListed && <option>{value}</option>}
        {pairs.map(([one, words]) => (
          <option key={one} value={one}>
            {words}
          </option>
        ))}
      </Select>
    </label>
  );
}

const MOST_SUGGESTED = 200;

type SuggestedProps = Edited & Omit<ComponentProps<typeof Field>, keyof Edited> & { known: string[] };

/** A name that need not be in the record yet, since a plan comes before its runs. */
export function Suggested({ testId, known, ...field }: SuggestedProps) {
  const list = useId();
  const matching = known.filter((name) => name.toLowerCase().includes(field.value.toLowerCase()));
  return (
    <>
      <Field {...field} data-testid={testId} list={list} spellCheck={false} autoComplete="off" />
      <datalist id={list}>
        {matching.slice(0, MOST_SUGGESTED).map((name) => (
          <option key={name} value={name} />
        ))}
      </datalist>
    </>
  );
}

type ProseProps = Edited & { placeholder?: string; rows?: number; first?: boolean };

export function Prose({ label, testId, value, onEdit, placeholder, rows = 2, first }: ProseProps) {
  return (
    <label className="field">
      {label}
      <textarea
        className="input prose"
        data-testid={testId}
        data-autofocus={first || undefined}
        rows={rows}
        placeholder={placeholder}
        value={value}
        onChange={(event) => onEdit(event.target.value)}
      />
    </label>
  );
}

export function Tick({ label, testId, value, onEdit }: Common & { value: boolean; onEdit: (value: boolean) => void }) {
  return (
    <label className="cluster">
      <input type="checkbox" data-testid={testId} checked={value} onChange={(event) => onEdit(event.target.checked)} />
      {label}
    </label>
  );
}

export function Row({ children }: { children: ReactNode }) {
  return <div className="plan-row">{children}</div>;
}

export function Part({ title, note }: { title: string; note?: string }) {
  return (
    <h3 className="plan-part">
      {title} {note && <span className="muted">{note}</span>}
    </h3>
  );
}
