import type { ComponentProps } from "react";

type Props = Omit<ComponentProps<"form">, "onSubmit"> & { busy?: boolean; onSubmit: () => void };

/** A form that the page handles itself, where a browser would load another. */
export function Form({ busy = false, onSubmit, ...form }: Props) {
  return (
    <form
      {...form}
      aria-busy={busy || undefined}
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit();
      }}
    />
  );
}
