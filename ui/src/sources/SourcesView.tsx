import { useMutation } from "@tanstack/react-query";

import { useCanWrite } from "../backend/access";
import { call, faultOf } from "../backend/call";
import { isLoading, useStoreQuery } from "../backend/reading";
import { commands, type SourceLine } from "../bindings";
import { FaultNotice } from "../controls/FaultNotice";
import { Icon } from "../controls/Icon";
import { announce, announceFailure } from "../controls/toasts";
import { counted } from "../controls/words";
import type { Actions } from "../shell/actions";
import { refreshSources, showSourcesAfresh, SOURCES } from "./useRefreshing";

export function SourcesView({ actions }: { actions: Actions }) {
  const canWrite = useCanWrite();
  const sources = useStoreQuery([SOURCES], () => call(commands.sources()));
  const kept = sources.data ?? [];
  const refresh = useMutation({
    mutationFn: refreshSources,
    onSuccess: ({ summary }) => {
      if (summary.length === 0) announce("Nothing new was stored.");
    },
    onError: announceFailure,
  });
  const forget = useMutation({
    mutationFn: (id: string) => call(commands.forgetSource(id)),
    onSuccess: async (said) => {
      await showSourcesAfresh();
      announce(said);
    },
    onError: announceFailure,
  });

  return (
    <div className="stack" aria-busy={isLoading(sources) || refresh.isPending || forget.isPending || undefined}>
      <header className="page-head with-actions">
        {canWrite && (
          <div className="cluster">
            <button className="button" data-testid="source-folder" onClick={actions.importFolder}>
              Import a folder…
            </button>
            {kept.length > 0 && (
              <button className="button" data-testid="refresh" onClick={() => refresh.mutate()}>
                Read them now
              </button>
            )}
          </div>
        )}
        <h1 data-testid="headline">
          {kept.length > 0 ? `${counted(kept.length, "source is", "sources are")} kept current.` : "No source is kept."}
        </h1>
        <p className="muted">
          Choose to keep a file or a folder as you import it, and whatever is new there is read while this window is
          open. Sources are yours, on this computer: a copy of the store has none.
        </p>
      </header>
      {sources.error && <FaultNotice fault={faultOf(sources.error)} onRetry={sources.refetch} />}
      {kept.map((source) => (
        <Source key={source.id} source={source} onForget={canWrite ? () => forget.mutate(source.id) : null} />
      ))}
    </div>
  );
}

function Source({ source, onForget }: { source: SourceLine; onForget: (() => void) | null }) {
  const { paths, flags, files, last_new, last_read, is_quiet, faults } = source;
  return (
    <section className="card page-head" data-testid="source">
      <header className="card-head">
        <h2>{paths.join(", ")}</h2>
        {onForget && (
          <button className="link card-action" data-testid="source-forget" onClick={onForget}>
            Stop reading it
          </button>
        )}
      </header>
      <p className="muted">
        {counted(files, "file")}. Last read {last_read}. It last had something new {last_new}
        {is_quiet && ", which is a long time for it"}.
      </p>
      {flags.length > 0 && <code className="muted small">{flags.join(" ")}</code>}
      {faults.map((fault) => (
        <p key={fault} className="slice-flag" data-testid="source-fault">
          <Icon name="warning" /> {fault}
        </p>
      ))}
    </section>
  );
}
