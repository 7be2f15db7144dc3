import { useMutation } from "@tanstack/react-query";
import { useMemo, useState } from "react";

import { call, faultOf } from "../backend/call";
import { refreshStatus } from "../backend/status";
import { commands, type ImportRequest, type Inspection } from "../bindings";
import type { StoreInfo, TableKind } from "../bindings";
import type { Page } from "../shell/place";
import { assignments, type Mapping } from "./mapping";
import { fittingPages, shapeOf } from "./shape";
import { usePreview, type DryRun } from "./usePreview";

/** `reason` is null until the person chooses to correct. */
export type Remedies = { skipBad: boolean; reason: string | null };

const NO_REMEDIES: Remedies = { skipBad: false, reason: null };

export function useImport(chosen: Inspection, onImported: (store: StoreInfo, fitting: Page[]) => void) {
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

  const [committing, setCommitting] = useState(false);
  const preview = usePreview(request, committing);
  const checking = preview.checking || reinspect.isPending;

  const commit = useMutation({
    mutationFn: async () => {
      setCommitting(true);
      await preview.stop();
      return call(commands.importFiles(request));
    },
    onSuccess: async () => {
      const store = (await refreshStatus())?.store;
      if (store) onImported(store, fittingPages(inspection, mapping));
    },
    onError: () => setCommitting(false),
  });

  // A failed import speaks of the request that it was given, and of no later one.
  const editing =
    <T>(set: (value: T) => void) =>
    (value: T) => {
      commit.reset();
      reinspect.reset();
      set(value);
    };

  const failure = commit.error ?? reinspect.error;
  const shown: DryRun | undefined = failure ? { fault: faultOf(failure) } : preview.dryRun;
  // The import checks everything again, so a preview that is slow, cancelled or out of date does not stand in its way.
  const passed = preview.outdated || preview.dryRun?.report !== undefined || preview.dryRun?.fault.code === "cancelled";
  const needsNoPreview = shapeOf(inspection) === "recognised" && checking;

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
    onCheckAgain: preview.outdated && !reinspect.isPending ? preview.again : null,
    stopPreview: preview.stop,
    ready: (needsNoPreview || (passed && !checking)) && !commit.isPending,
    commit,
  };
}
