import * as Dialog from "@radix-ui/react-dialog";
import { useEffect, useRef, useState, type ReactNode } from "react";

import { Icon } from "./Icon";
import { dismissAll } from "./toasts";

type Props = {
  shape: "dialog" | "form" | "wide" | "drawer" | "reader" | "side" | "palette";
  title: string;
  subtitle?: ReactNode;
  testId: string;
  /** Holds work that a stray click outside should not throw away. */
  guarded?: boolean;
  /** Its work is under way, and has its own way to stop. */
  locked?: boolean;
  onClose: () => void;
  children: ReactNode;
};

/** A dialog or drawer, open for as long as it is mounted. */
export function Modal({ shape, title, subtitle, testId, guarded = false, locked = false, onClose, children }: Props) {
  // Radix gives the focus back only to a Trigger of its own, and these open from anywhere.
  const [opener] = useState(() => document.activeElement);
  const content = useRef<HTMLDivElement>(null);
  useEffect(dismissAll, []);

  return (
    <Dialog.Root open onOpenChange={locked ? undefined : onClose}>
      <Dialog.Portal>
        <Dialog.Overlay className="overlay" />
        <Dialog.Content
          ref={content}
          className="modal"
          data-shape={shape}
          data-testid={testId}
          aria-describedby={undefined}
          onOpenAutoFocus={(event) => {
            event.preventDefault();
            (content.current?.querySelector<HTMLElement>("[data-autofocus]") ?? content.current)?.focus();
          }}
          onCloseAutoFocus={(event) => {
            event.preventDefault();
            if (opener instanceof HTMLElement && document.activeElement === document.body) opener.focus();
          }}
          onInteractOutside={(event) => {
            const onNotice = event.target instanceof Element && event.target.closest(".notices") !== null;
            if (guarded || onNotice) event.preventDefault();
          }}
        >
          {shape === "palette" ? (
            <Dialog.Title className="visually-hidden">{title}</Dialog.Title>
          ) : (
            <header className="modal-head">
              <div>
                <Dialog.Title>{title}</Dialog.Title>
                {subtitle && <p className="muted">{subtitle}</p>}
              </div>
              <Dialog.Close className="icon-button" aria-label="Close" disabled={locked}>
                <Icon name="close" />
              </Dialog.Close>
            </header>
          )}
          {children}
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  );
}
