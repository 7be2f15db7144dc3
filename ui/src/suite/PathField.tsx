import { useMutation } from "@tanstack/react-query";
import type { ComponentProps } from "react";

import { call } from "../backend/call";
import type { commands } from "../bindings";
import { Field } from "../controls/Field";
import { announceFailure } from "../controls/toasts";

type Props = ComponentProps<typeof Field> & { choose: typeof commands.chooseSuite };

/** A path that can be typed, or chosen in the system's own dialog. */
export function PathField({ choose, ...field }: Props) {
  const choosing = useMutation({
    mutationFn: () => call(choose()),
    onSuccess: (path) => {
      if (path !== null) field.onEdit(path);
    },
    onError: announceFailure,
  });
  return (
    <div className="path-field">
      <Field {...field} title={field.value} spellCheck={false} autoCapitalize="off" autoCorrect="off" />
      <button
        type="button"
        className="button"
        aria-label={`Choose: ${field.label}`}
        onClick={() => {
          if (!choosing.isPending) choosing.mutate();
        }}
      >
        Choose…
      </button>
    </div>
  );
}
