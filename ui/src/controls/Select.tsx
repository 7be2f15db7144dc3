import type { ComponentProps } from "react";

import { Icon } from "./Icon";

type Props = Omit<ComponentProps<"select">, "onChange"> & { value: string; onChoose: (value: string) => void };

/** A native select, for the platform's own keyboard handling and type-ahead. */
export function Select({ onChoose, ...select }: Props) {
  return (
    <span className="select" data-blank={select.value === ""}>
      <select {...select} onChange={(event) => onChoose(event.target.value)} />
      <Icon name="down" />
    </span>
  );
}

/** Options whose words are their values. */
export function options(names: string[]) {
  return names.map((name) => (
    <option key={name} value={name}>
      {name}
    </option>
  ));
}
