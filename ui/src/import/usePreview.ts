import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState } from "react";

import { call, faultOf, type Fault } from "../backend/call";
import { commands, type ImportReport, type ImportRequest } from "../bindings";
import { useDebounced } from "../controls/useDebounced";

/** A refusal is an answer too: it stays on screen while the next is fetched. */
export type DryRun = { report: ImportReport; fault?: undefined } | { report?: undefined; fault: Fault };

/** A preview reads the whole file. One that takes longer than this is repeated only when asked. */
const SLOW_MS = 2500;

async function timedDryRun(request: ImportRequest): Promise<{ dryRun: DryRun; slow: boolean }> {
  const started = performance.now();
  const dryRun = await call(commands.importFiles({ ...request, dry_run: true })).then(
    (report) => ({ report }),
    (error: unknown) => ({ fault: faultOf(error) }),
  );
  return { dryRun, slow: performance.now() - started > SLOW_MS };
}

/** The dry run of a request. One runs at a time, and none starts while `paused`. */
export function usePreview(request: ImportRequest, paused: boolean) {
  const [previewed, setPreviewed] = useState(request);
  const preview = useQuery({
    queryKey: ["preview", previewed],
    queryFn: () => timedDryRun(previewed),
    placeholderData: keepPreviousData,
    // The file may be mended and chosen again, so no preview outlives its dialog.
    gcTime: 0,
  });
  const running = preview.isFetching;
  const slow = preview.data?.slow ?? false;
  const differs = JSON.stringify(previewed) !== JSON.stringify(request);
  const isSettled = useDebounced(request, 300) === request;
  if (differs && isSettled && !running && !slow && !paused) setPreviewed(request);

  return {
    dryRun: preview.data?.dryRun,
    checking: running || (differs && !slow),
    /** It speaks of an earlier request, and waits to be asked again. */
    outdated: differs && slow && !running,
    again: () => setPreviewed(request),
    /** Resolves once no preview is reading, so that a large file is never in memory twice. */
    stop: async () => {
      if (!running) return;
      // Asked for while one is under way, a refetch only waits for it.
      await Promise.all([preview.refetch({ cancelRefetch: false }), call(commands.cancel())]);
    },
  };
}
