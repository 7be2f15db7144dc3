import { useState, type ReactNode } from "react";

import { Icon } from "./Icon";

type Props = { label: string; testId: string; startOpen?: boolean; children: ReactNode };

/** What is inside is not drawn until it is asked for. */
export function Disclosure({ label, testId, startOpen = false, children }: Props) {
  const [open, setOpen] = useState(startOpen);
  return (
    <>
      <button
        type="button"
        className="link disclosure"
        data-testid={testId}
        aria-expanded={open}
        onClick={() => setOpen(!open)}
      >
        <Icon name={open ? "down" : "right"} /> {label}
      </button>
      {open && children}
    </>
  );
}
