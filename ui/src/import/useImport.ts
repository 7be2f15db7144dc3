import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import { useMemo, useState } from "react";

import { call, faultOf, type Fault } from "../backend/call";
import { isLoading } from "../backend/reading";
import { refreshStatus } from "../backend/status";
import { commands, type ImportReport, type ImportRequest, type Inspection } from "../bindings";
import type { StoreInfo, TableKind } from "../bindings";
import { useDebounced } from "../controls/useDebounced";
import { assignments, type Mapping } from "./mapping";

/** `reason` is null until the person chooses to correct. */
export type Remedies = { skipBad: boolean; reason: string | null };

/** A refusal is an answer too: it stays on screen while the next is fetched. */
export type DryRun = { report: ImportReport; fault?: undefined } | { report?: undefined; fault: Fault };

const NO_REMEDIES: Remedies = { skipBad: false, reason: null };

function dryRun(request: ImportRequest): Promise<DryRun> {
  return call(commands.importFiles({ ...request, dry_run: true })).then(
    (report) => ({ report }),
    (error: unknown) => ({ fault: faultOf(error) }),
  );
}

export function useImport(chosen: Inspection, onImported: (store: StoreInfo) => void) {
  const [inspection, setInspection] = useState(chosen);
  const [mapping, setMapping] = useState<Mapping>({});
  const [remedies, setRemedies] = useState(NO_REMEDIES);

  const reinspect = useMutation({
    mutationFn: (table: TableKind) => call(commands.inspect(chosen.paths, table)),
    onSuccess: (next) => {
      setInspection(next);
      setMapping({});
      setRemedies(NO_REMEDIES);
    },
  });

  const request = useMemo<ImportRequest>(
    () => ({
      paths: inspection.paths,
      table: inspection.native ? null : inspection.table,
      ...assignments(inspection, mapping),
      dry_run: false,
      skip_bad: remedies.skipBad,
      correct: remedies.reason?.trim() || null,
    }),
    [inspection, mapping, remedies],
  );

  const commit = useMutation({
    mutationFn: () => call(commands.importFiles(request)),
    onSuccess: async () => {
      const store = (await refreshStatus())?.store;
      if (store) onImported(store);
    },
  });

  const previewed = useDebounced(request, 300);
  const preview = useQuery({
    queryKey: ["preview", previewed],
    queryFn: () => dryRun(previewed),
    placeholderData: keepPreviousData,
    // The file may be mended and chosen again, so no preview outlives its dialog.
    gcTime: 0,
  });
  const checking = isLoading(preview) || previewed !== request || reinspect.isPending;

  // A failed import speaks of the request that it was given, and of no later one.
  const editing =
    <T>(set: (value: T) => void) =>
    (value: T) => {
      commit.reset();
      reinspect.reset();
      set(value);
    };

  const failure = commit.error ?? reinspect.error;
  const shown: DryRun | undefined = failure ? { fault: faultOf(failure) } : preview.data;
  // Cancelling a slow preview should not stand in the way of the import, which checks everything again.
  const passed = preview.data?.report !== undefined || preview.data?.fault.code === "cancelled";

  return {
    inspection,
    table: reinspect.isPending ? reinspect.variables : inspection.table,
    mapping,
    remedies,
    setTable: editing(reinspect.mutate),
    setMapping: editing<Mapping>(setMapping),
    setRemedies: editing<Remedies>(setRemedies),
    preview: shown,
    checking,
    ready: passed && !checking && !commit.isPending,
    commit,
  };
}
