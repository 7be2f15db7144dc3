import { useMutation } from "@tanstack/react-query";
import { useMemo, useState } from "react";

import { call, faultOf } from "../backend/call";
import { refreshStatus } from "../backend/status";
import { commands, type ImportRequest, type Inspection } from "../bindings";
import type { StoreInfo, SystemId, TableKind } from "../bindings";
import type { Page } from "../shell/place";
import { flagsOf } from "./flags";
import { assignments, proposedMapping, type Mapping } from "./mapping";
import { ambiguities, assuming, doubts, isAnswered, withNew, type Question } from "./questions";
import { latestOf } from "./latest";
import { fittingPages, landing, shapeOf } from "./shape";
import { usePreview, type DryRun } from "./usePreview";

/** `reason` is null until the person chooses to correct. */
export type Remedies = { skipBad: boolean; reason: string | null; tellClients: boolean };

const NO_REMEDIES: Remedies = { skipBad: false, reason: null, tellClients: false };

/** `focus` is the latest version that was imported, where the preview named any. */
export type OnImported = (store: StoreInfo, fitting: Page[], focus: SystemId | null) => void;

type Reading = { table: TableKind | null; sheet: string | null };

export function useImport(chosen: Inspection, onImported: OnImported) {
  const [inspection, setInspection] = useState(chosen);
  const [mapping, setMapping] = useState(() => proposedMapping(chosen));
  const [raised, setRaised] = useState<Question[]>([]);
  const [remedies, setRemedies] = useState(NO_REMEDIES);

  const reinspect = useMutation({
    mutationFn: ({ table, sheet }: Reading) => call(commands.inspect(chosen.paths, table, sheet)),
    onSuccess: (next) => {
      setInspection(next);
      setMapping(proposedMapping(next));
      setRaised([]);
      setRemedies(NO_REMEDIES);
    },
  });

  // Last time's names are not tried: under them, another system's rows would look like conflicts.
  const previewed = useMemo(
    () => (inspection.remembered ? mapping : assuming(doubts(inspection, mapping), mapping)),
    [inspection, mapping],
  );
  const request = useMemo<ImportRequest>(
    () => ({
      paths: inspection.paths,
      table: inspection.native ? null : inspection.table,
      sheet: inspection.sheets.length > 1 ? inspection.sheet : null,
      ...assignments(inspection, previewed),
      dry_run: false,
      skip_bad: remedies.skipBad,
      correct: remedies.reason?.trim() || null,
      tell_clients: remedies.tellClients,
    }),
    [inspection, previewed, remedies],
  );

  const [committing, setCommitting] = useState(false);
  // A refusal for bad rows has no cells to mark, so the preview always reads past them.
  const lenient = useMemo(() => ({ ...request, skip_bad: true }), [request]);
  const preview = usePreview(lenient, committing);
  const checking = preview.checking || reinspect.isPending;
  const report = preview.dryRun?.report;
  const isCurrent = !checking && !preview.outdated;

  const found =
    isCurrent && shapeOf(inspection) === "table" ? withNew(raised, ambiguities(inspection, preview.dryRun)) : raised;
  if (found !== raised) setRaised(found);
  const questions = withNew(doubts(inspection, mapping), found);
  const unanswered = questions.filter((question) => question.required && !isAnswered(question, mapping));
  const hasBadRows = isCurrent && (report?.skipped ?? 0) > 0 && !remedies.skipBad;

  const commit = useMutation({
    mutationFn: async () => {
      setCommitting(true);
      await preview.stop();
      return call(commands.importFiles(request));
    },
    onSuccess: async () => {
      const store = (await refreshStatus())?.store;
      const focus = await latestOf(isCurrent ? (report?.figures ?? []) : []);
      if (store) onImported(store, landing(fittingPages(inspection, mapping), store), focus);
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
    table: (reinspect.isPending ? reinspect.variables.table : null) ?? inspection.table,
    sheet: reinspect.isPending ? reinspect.variables.sheet : inspection.sheet,
    questions,
    unanswered: unanswered.length,
    assumes: Object.keys(previewed).length > Object.keys(mapping).length,
    hasBadRows,
    flags: report && report.flags.length > 0 && unanswered.length === 0 ? flagsOf(report.flags, request) : null,
    mapping,
    remedies,
    setTable: editing((table: TableKind) => reinspect.mutate({ table, sheet: inspection.sheet })),
    setSheet: editing((sheet: string) => reinspect.mutate({ table: null, sheet })),
    setMapping: editing((next: Mapping) => {
      setMapping(next);
      // Other roles may mean other clients than those that the box named.
      if (remedies.tellClients) setRemedies({ ...remedies, tellClients: false });
    }),
    setRemedies: editing<Remedies>(setRemedies),
    preview: shown,
    checking,
    onCheckAgain: preview.outdated && !reinspect.isPending ? preview.again : null,
    stopPreview: preview.stop,
    ready: (needsNoPreview || (passed && !checking)) && unanswered.length === 0 && !hasBadRows && !commit.isPending,
    commit,
  };
}
