import { useMutation } from "@tanstack/react-query";

import { call } from "../backend/call";
import { useReading } from "../backend/reading";
import { commands, type ComparedOn, type Versus } from "../bindings";
import { announceFailure } from "../controls/toasts";
import { hasRows } from "../figure/basis";
import { defaultQuery } from "./choices";
import { withMeasure } from "./versus";

/** Changes what is compared. Each measure has a view, which lists the systems that have it. */
export function useMeasure(versus: Versus, versions: string[], onChoose: (versus: Versus) => void) {
  const { filter } = useReading();
  const reading = useMutation({
    mutationFn: (on: ComparedOn) => {
      const view = on === "outcomes" ? "calibration" : on;
      return call(commands.dashboard(defaultQuery(view, filter)));
    },
    onError: announceFailure,
  });
  return {
    pending: reading.isPending ? reading.variables : null,
    choose: (on: ComparedOn) =>
      reading.mutate(on, {
        onSuccess: ({ systems }) => {
          const able = systems.filter(
            (figure) => hasRows(figure) && (figure.metric === "multiclass_brier") === (on === "outcomes"),
          );
          onChoose(withMeasure(versus, on, able, versions));
        },
      }),
  };
}
