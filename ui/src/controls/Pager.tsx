import { Icon, type IconName } from "./Icon";
import { grouped } from "./words";
import { lastOffset } from "./pages";

type Props = { noun: string; offset: number; size: number; total: number; onOffset: (offset: number) => void };

export function Pager({ noun, offset, size, total, onOffset }: Props) {
  const last = lastOffset(total, size);
  const turn = (icon: IconName, name: string, to: number) => (
    // Not `disabled`, which would drop the focus on reaching an end.
    <button
      className="icon-button"
      data-testid={`${noun}-${name.toLowerCase()}`}
      aria-label={`${name} ${noun}`}
      aria-disabled={to === offset}
      onClick={() => onOffset(to)}
    >
      <Icon name={icon} />
    </button>
  );
  return (
    <span className="pager">
      <span className="muted small" role="status">
        {grouped(offset + 1)}–{grouped(Math.min(offset + size, total))} of {grouped(total)}
      </span>
      {turn("first", "First", 0)}
      {turn("left", "Previous", Math.max(0, offset - size))}
      {turn("right", "Next", Math.min(last, offset + size))}
      {turn("last", "Last", last)}
    </span>
  );
}
