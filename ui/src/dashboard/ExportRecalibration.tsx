import { useMutation } from "@tanstack/react-query";

import { call } from "../backend/call";
import { commands, type Query, type SystemId } from "../bindings";
import { announce, announceFailure } from "../controls/toasts";
import { everyRow } from "../export/tables";

export function ExportRecalibration({ query, id }: { query: Query; id: SystemId }) {
  const conditions = [
    ...query.filter.conditions.filter(({ dimension }) => dimension !== "system" && dimension !== "dataset"),
    { dimension: "dataset", value: id.dataset },
    { dimension: "system", value: id.system },
  ];
  const filter = { ...query.filter, conditions };
  const save = useMutation({
    mutationFn: () => call(commands.exportTable(everyRow("recalibration", filter), "csv")),
    onSuccess: (report) => {
      if (report) announce(report.summary);
    },
    onError: announceFailure,
  });
  return (
    <button
      className="link card-action"
      data-testid="export-recalibration"
      disabled={save.isPending}
      onClick={() => save.mutate()}
    >
      Export as a table
    </button>
  );
}
