import "./queue.css";

import { useState, type ReactNode } from "react";

import { call } from "../backend/call";
import { useReading, useStoreQuery } from "../backend/reading";
import { commands, type Queue, type QueueItem } from "../bindings";
import { QueryPage } from "../controls/QueryStatus";
import { grouped } from "../controls/words";
import { OpenClaim, SettledClaim } from "./Claims";
import { headline } from "./headline";
import { ResolveDialog } from "./ResolveDialog";

/** As many settled claims as the command returns. */
const MOST_LISTED = 200;

type Resolving = { item: QueueItem; correcting: boolean; chosen?: string };

export function QueueView({ empty }: { empty: (need: string) => ReactNode }) {
  const { filter } = useReading();
  const queue = useStoreQuery(["queue", filter], () => call(commands.queue(filter)));
  const [resolving, setResolving] = useState<Resolving | null>(null);
  const { data } = queue;

  return (
    <QueryPage query={queue}>
      {data &&
        (data.open_total === 0 && data.settled.length === 0 ? (
          empty("Claims that no price settles, such as a disclosure or an explanation, wait here for a person.")
        ) : (
          <Lists queue={data} onResolve={setResolving} />
        ))}
      {resolving && <ResolveDialog {...resolving} onClose={() => setResolving(null)} />}
    </QueryPage>
  );
}

function keyOf({ audience, dataset, question }: QueueItem): string {
  return JSON.stringify([audience, dataset, question]);
}

function Lists({ queue, onResolve }: { queue: Queue; onResolve: (resolving: Resolving) => void }) {
  const { open, settled } = queue;
  // The same question may be put in two datasets, or for two audiences.
  const differing = (["dataset", "audience"] as const).filter(
    (field) => new Set([...open, ...settled].map((item) => item[field])).size > 1,
  );
  const whereOf = (item: QueueItem) => differing.map((field) => item[field]);

  return (
    <>
      <header className="page-head">
        <h1 data-testid="headline">{headline(queue.open_total, queue.overdue)}</h1>
        <p className="muted">
          No price settles these. A person settles each with a source, voids it, or marks it as never knowable.
        </p>
      </header>
      {open.length > 0 && (
        <section className="card">
          <header className="card-head">
            <h2>Open, overdue first</h2>
          </header>
          <ul>
            {open.map((item) => (
              <OpenClaim
                key={keyOf(item)}
                item={item}
                where={whereOf(item)}
                onResolve={(chosen) => onResolve({ item, correcting: false, chosen })}
              />
            ))}
          </ul>
          {queue.open_total > open.length && (
            <p className="card-note">
              The first {grouped(open.length)} of {grouped(queue.open_total)}. Narrow the filter to reach the rest.
            </p>
          )}
        </section>
      )}
      {settled.length > 0 && (
        <section className="card">
          <header className="card-head">
            <h2>Settled</h2>
          </header>
          <ul>
            {settled.map((item) => (
              <SettledClaim
                key={keyOf(item)}
                item={item}
                where={whereOf(item)}
                onResolve={() => onResolve({ item, correcting: true })}
              />
            ))}
          </ul>
          {settled.length >= MOST_LISTED && (
            <p className="card-note">At most {MOST_LISTED} are listed. Narrow the filter to reach any others.</p>
          )}
        </section>
      )}
    </>
  );
}
