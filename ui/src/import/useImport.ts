import { useMutation } from "@tanstack/react-query";
import { useMemo, useState } from "react";

import { call, faultOf } from "../backend/call";
import { refreshStatus } from "../backend/status";
import {
  commands,
  type ImportOption,
  type ImportQuestion,
  type ImportRequest,
  type Inspection,
  type StoreInfo,
  type SystemId,
} from "../bindings";
import type { Page } from "../shell/sections";
import { showSourcesAfresh } from "../sources/useRefreshing";
import { flagsOf } from "./flags";
import { NOTHING_GIVEN, requestOf, withOptions, withoutOptions, type Given } from "./given";
import { latestOf } from "./latest";
import { countBlocking, keyOf, standing, withAnswer, withNew, type Asked } from "./questions";
import { fittingPages, isLog, landing } from "./shape";
import { usePreview, type DryRun } from "./usePreview";

/** `reason` is null until the person chooses to correct. */
export type Remedies = { skipBad: boolean; reason: string | null; tellClients: boolean };

const NO_REMEDIES: Remedies = { skipBad: false, reason: null, tellClients: false };

/** `focus` is the latest version that was imported, where the preview named any. */
export type OnImported = (store: StoreInfo, fitting: Page[], focus: SystemId | null) => void;

export type ImportForm = ReturnType<typeof useImport>;

function givesRoles({ map, set, means = [] }: ImportRequest): boolean {
  return map.length + set.length + means.length > 0;
}

function isSameTable(one: Given, other: Given): boolean {
  return (["table", "sheet", "list", "encoding"] as const).every((part) => one[part] === other[part]);
}

export function useImport(chosen: Inspection, onImported: OnImported) {
  const [given, setGiven] = useState(NOTHING_GIVEN);
  const [remedies, setRemedies] = useState(NO_REMEDIES);
  // `first` is this table as it is read before any role is given.
  const [{ inspection, first }, setInspections] = useState({ inspection: chosen, first: chosen });
  const [asked, setAsked] = useState<Asked[]>([]);
  const [keep, setKeep] = useState<string[]>([]);
  const [committing, setCommitting] = useState(false);

  // A preview always reads past bad rows, so the choice to skip them needs no new one.
  const { reason, tellClients } = remedies;
  const previewed = useMemo<ImportRequest>(
    () => ({ ...requestOf(given, first), correct: reason?.trim() || null, tell_clients: tellClients }),
    [given, first, reason, tellClients],
  );
  const request = { ...previewed, skip_bad: remedies.skipBad };
  const preview = usePreview(previewed, committing);
  const { tried, checking } = preview;
  if (tried?.inspection && tried.inspection !== inspection) {
    const { sheet, list } = tried.inspection;
    const isFirst = !givesRoles(tried.request) || first.table === null || sheet !== first.sheet || list !== first.list;
    setInspections({ inspection: tried.inspection, first: isFirst ? tried.inspection : first });
  }
  const report = tried?.report ?? null;
  const isCurrent = !checking && !preview.outdated;

  const commit = useMutation({
    mutationFn: async () => {
      setCommitting(true);
      await preview.stop();
      return call(commands.importFiles({ ...request, keep }));
    },
    onSuccess: async () => {
      const store = (await refreshStatus())?.store;
      if (keep.length > 0) void showSourcesAfresh();
      const figures = isCurrent ? (report?.figures ?? []) : [];
      const focus = await latestOf(figures);
      if (store) onImported(store, landing(fittingPages(inspection, given, figures), store), focus);
    },
    onError: () => setCommitting(false),
  });
  const failure = commit.error ? faultOf(commit.error) : null;

  const refusedFor = failure?.questions ?? [];
  const open = [...refusedFor, ...inspection.questions];
  const allAsked = withNew(asked, open);
  if (allAsked !== asked) setAsked(allAsked);
  const questions = standing(allAsked, open, given, isCurrent && tried?.inspection === inspection);
  const unanswered = countBlocking(questions, remedies.skipBad);
  const hasBadRows = isCurrent && (report?.skipped ?? 0) > 0 && !remedies.skipBad;

  const give = (next: Given) => {
    // A failed import speaks of the request that it was given, and of no later one.
    commit.reset();
    setGiven(next);
    if (isSameTable(given, next)) {
      // Other roles may mean other clients than those that the box named.
      setRemedies({ ...remedies, tellClients: false });
    } else {
      setRemedies(NO_REMEDIES);
      preview.again();
    }
  };

  const answer = (question: ImportQuestion, options: ImportOption[]) => {
    const earlier = questions.find((one) => keyOf(one.question.doubt) === keyOf(question.doubt))?.answer ?? [];
    give(withOptions(withoutOptions(given, earlier), options));
    setAsked(withAnswer(allAsked, question, options));
    // An answer may raise the next question, so even a slow file is read again.
    preview.again();
  };

  const shown: DryRun | undefined = failure ? { report: null, fault: refusedFor.length > 0 ? null : failure } : tried;
  // The import checks everything again, so a preview that is slow, cancelled or out of date does not stand in its way.
  const passed = preview.outdated || report !== null || tried?.fault?.code === "cancelled";
  const needsNoPreview = isLog(inspection) && checking;

  return {
    inspection,
    first,
    given,
    setGiven: give,
    questions,
    answer,
    unanswered,
    hasBadRows,
    flags: report && report.flags.length > 0 && unanswered === 0 ? flagsOf(report.flags, request) : null,
    keep,
    setKeep,
    remedies,
    setRemedies: (next: Remedies) => {
      commit.reset();
      setRemedies(next);
    },
    preview: shown,
    checking,
    onCheckAgain: preview.outdated ? preview.again : null,
    stopPreview: preview.stop,
    ready: (needsNoPreview || (passed && !checking)) && unanswered === 0 && !hasBadRows && !commit.isPending,
    commit,
  };
}
