import * as Dropdown from "@radix-ui/react-dropdown-menu";
import { useState, type ReactElement, type ReactNode } from "react";

type Props = { trigger: ReactElement; align: "start" | "end"; children: ReactNode };

export function Menu({ trigger, align, children }: Props) {
  const [open, setOpen] = useState(false);
  return (
    <Dropdown.Root open={open} onOpenChange={setOpen} modal={false}>
      <Dropdown.Trigger
        asChild
        // Radix listens for the pointer and for keys; assistive technology sends a bare click.
        onClick={(event) => {
          if (event.detail === 0) setOpen(true);
        }}
      >
        {trigger}
      </Dropdown.Trigger>
      {/* In no portal, so that it stays within its trigger's landmark. */}
      <Dropdown.Content className="popover menu" align={align} sideOffset={6} collisionPadding={8}>
        {children}
      </Dropdown.Content>
    </Dropdown.Root>
  );
}

type ItemProps = { onSelect: () => void; aside?: string; testId?: string; children: ReactNode };

export function MenuItem({ onSelect, aside, testId, children }: ItemProps) {
  return (
    <Dropdown.Item className="option" onSelect={onSelect} data-testid={testId}>
      <span className="option-label">{children}</span>
      {aside && <kbd>{aside}</kbd>}
    </Dropdown.Item>
  );
}
