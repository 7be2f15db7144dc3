import { useState } from "react";

import { call } from "../backend/call";
import { useDimensions, useStoreQuery } from "../backend/reading";
import { commands } from "../bindings";
import { Icon } from "../controls/Icon";
import { NO_FILTER } from "../filter/filter";
import { Choice, Suggested } from "./fields";
import { withoutValue, withValue, type Within } from "./within";

/** A plan names these in fields of their own. */
const BARRED = ["system", "dataset", "evidence"];

export function WithinField({ value, onChange }: { value: Within; onChange: (value: Within) => void }) {
  const [dimension, setDimension] = useState("");
  const [typed, setTyped] = useState("");
  const found = useDimensions(NO_FILTER).data;
  const known = useStoreQuery(
    ["values", NO_FILTER, dimension, ""],
    () => call(commands.dimensionValues(NO_FILTER, dimension, "")),
    dimension !== "",
  ).data;
  const names = found ? [...found.forecasts, ...found.runs, ...found.trials].map(({ name }) => name) : [];
  const conditions = Object.entries(value).flatMap(([name, values]) => values.map((one) => [name, one] as const));
  const isReady = dimension !== "" && typed.trim() !== "";
  const add = () => {
    if (!isReady) return;
    onChange(withValue(value, dimension, typed.trim()));
    setTyped("");
  };

  return (
    <div className="within" data-testid="within">
      <div className="within-new">
        <Choice
          label="Only rows where"
          testId="within-dimension"
          none={conditions.length > 0 ? "Another condition…" : "No condition"}
          value={dimension}
          options={[...new Set(names)].filter((name) => !BARRED.includes(name))}
          onChoose={setDimension}
        />
        <Suggested
          label="is"
          testId="within-value"
          disabled={dimension === ""}
          known={known?.values.map((one) => one.value) ?? []}
          value={typed}
          onEdit={setTyped}
          // What was typed and never added would otherwise be dropped without a word.
          onBlur={add}
          onKeyDown={(event) => {
            if (event.key !== "Enter") return;
            event.preventDefault();
            add();
          }}
        />
        <button type="button" className="button" data-testid="within-add" disabled={dimension === ""} onClick={add}>
          Add
        </button>
      </div>
      {conditions.length > 0 && (
        <ul className="within-list" aria-label="Conditions">
          {conditions.map(([name, one]) => (
            <li key={JSON.stringify([name, one])}>
              <span className="truncated">
                <span className="muted">{name} is</span> {one}
              </span>
              <button
                type="button"
                className="icon-button"
                aria-label={`Remove ${name} is ${one}`}
                onClick={() => onChange(withoutValue(value, name, one))}
              >
                <Icon name="close" />
              </button>
            </li>
          ))}
        </ul>
      )}
    </div>
  );
}
