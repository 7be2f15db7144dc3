import { useState, type ReactNode } from "react";

import { Icon } from "../controls/Icon";
import { Popover } from "../controls/Popover";

export type Openable = { open: boolean; onOpenChange: (open: boolean) => void };

type Props = Openable & {
  dimension: string;
  testId: string;
  /** It leaves some rows out. */
  active: boolean;
  /** What the chip says. */
  summary: ReactNode;
  title?: string;
  popoverClass?: string;
  children: ReactNode;
};

/** A chip of the filter bar, which opens `children` to edit it. */
export function FilterChip({ dimension, testId, active, summary, title, popoverClass = "picker", ...popover }: Props) {
  const chip = (
    <button className="button chip" data-active={active} data-testid={testId} title={title}>
      {summary}
      <Icon name="down" />
    </button>
  );
  return <Popover {...popover} label={`Filter on ${dimension}`} className={popoverClass} trigger={chip} />;
}

/** Which of several chips is open, if any. */
export function useOpenChip() {
  const [dimension, setDimension] = useState<string | null>(null);
  const propsOf = (own: string): Openable => ({
    open: dimension === own,
    onOpenChange: (open) => {
      if (open) setDimension(own);
      // Another may have opened just before this one closed.
      else setDimension((before) => (before === own ? null : before));
    },
  });
  return { dimensions: dimension === null ? [] : [dimension], open: setDimension, propsOf };
}
