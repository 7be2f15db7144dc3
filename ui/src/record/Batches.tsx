import { useState } from "react";

import { useCanWrite } from "../backend/access";
import { call, faultOf } from "../backend/call";
import { isLoading, useStoreQuery } from "../backend/reading";
import { commands, type Action, type BatchInfo, type BatchNote } from "../bindings";
import { FaultNotice } from "../controls/FaultNotice";
import { Icon } from "../controls/Icon";
import { useFew } from "../controls/useFew";
import { capitalised, grouped } from "../controls/words";
import { AnnotateDialog } from "./AnnotateDialog";
import { folded } from "./folds";
import { RetractDialog } from "./RetractDialog";

const FIRST_BATCHES = 50;
const FIRST_FILES = 4;
const FIRST_CHARACTERS = 160;

const LABELS: Partial<Record<Action, string>> = {
  check: "Check runs",
  run: "Run a suite",
  review: "Blind review",
  slice: "Issue a slice",
  declare: "Declare evidence",
  accept: "Accept gaps",
  order: "Order versions",
};

function labelOf(action: Action): string {
  return LABELS[action] ?? capitalised(action);
}

type Act = "annotate" | "invalidate" | "retract";

export function Batches() {
  const batches = useStoreQuery(["batches"], () => call(commands.batches()));
  const [acting, setActing] = useState<{ act: Act; batch: BatchInfo } | null>(null);
  const close = () => setActing(null);
  const [shown, showAll] = useFew(folded(batches.data ?? []), FIRST_BATCHES, batches.data?.length);

  return (
    <section className="card" data-testid="batches" aria-busy={isLoading(batches) || undefined}>
      <header className="card-head">
        <h2>Batches, newest first</h2>
      </header>
      {batches.error && <FaultNotice fault={faultOf(batches.error)} onRetry={batches.refetch} />}
      {batches.data?.length === 0 && <p className="muted">Nothing has been recorded yet.</p>}
      {shown.length > 0 && (
        <table className="table batches" data-stale={batches.isPlaceholderData}>
          <thead>
            <tr>
              <th>When</th>
              <th>Action</th>
              <th>What</th>
              <th>Batch</th>
              <th>
                <span className="visually-hidden">Standing, and what can be done</span>
              </th>
            </tr>
          </thead>
          <tbody>
            {shown.map((stretch) => (
              <Stretch key={stretch.at(-1)?.id} batches={stretch} onAct={(act, batch) => setActing({ act, batch })} />
            ))}
          </tbody>
        </table>
      )}
      {showAll}
      {acting?.act === "retract" && <RetractDialog batch={acting.batch} onClose={close} />}
      {acting && acting.act !== "retract" && (
        <AnnotateDialog batch={acting.batch} invalid={acting.act === "invalidate"} onClose={close} />
      )}
    </section>
  );
}

type StretchProps = { batches: [BatchInfo, ...BatchInfo[]]; onAct: (act: Act, batch: BatchInfo) => void };

function Stretch({ batches, onAct }: StretchProps) {
  const [shown, setShown] = useState(0);
  const [newest] = batches;
  const line = (batch: BatchInfo) => <Batch key={batch.id} batch={batch} onAct={(act) => onAct(act, batch)} />;
  if (batches.length === 1) return line(newest);
  return (
    <>
      <tr data-testid="batch-fold">
        <td>
          <p>{newest.at}</p>
          <p className="muted small">{newest.author}</p>
        </td>
        <td>{labelOf(newest.action)}</td>
        <td className="batch-what" colSpan={3}>
          <button
            className="link disclosure"
            data-testid="batch-unfold"
            aria-expanded={shown > 0}
            onClick={() => setShown(shown > 0 ? 0 : FIRST_BATCHES)}
          >
            {grouped(batches.length)} batches <Icon name={shown > 0 ? "down" : "right"} />
          </button>
          <p className="muted small">From: {batches.at(-1)?.summary}</p>
          <p className="muted small">To: {newest.summary}</p>
        </td>
      </tr>
      {batches.slice(0, shown).map(line)}
      {shown > 0 && shown < batches.length && (
        <tr>
          <td colSpan={5}>
            <button className="link" onClick={() => setShown(shown + FIRST_BATCHES)}>
              Show more of these {grouped(batches.length)}
            </button>
          </td>
        </tr>
      )}
    </>
  );
}

function Batch({ batch, onAct }: { batch: BatchInfo; onAct: (act: Act) => void }) {
  const counts = batch.retracted === null && batch.invalid === null;
  const canWrite = useCanWrite();
  const link = (act: Act, label = capitalised(act)) =>
    canWrite && (
      <button className="link" data-testid={act} onClick={() => onAct(act)}>
        {label}…
      </button>
    );
  return (
    <tr data-testid="batch" data-action={batch.action}>
      <td>
        <p>{batch.at}</p>
        <p className="muted small">{batch.author}</p>
      </td>
      <td>{labelOf(batch.action)}</td>
      <td className="batch-what">
        <Summary text={batch.summary} counts={counts} />
        {batch.files.length > 0 && <Files files={batch.files} />}
        {batch.audiences.length > 0 && (
          <p className="small" data-testid="batch-clients">
            For{" "}
            {batch.audiences
              .map((audience) => (audience === "shared" ? "every client" : audience.replace(/^client:/, "")))
              .join(", ")}
          </p>
        )}
        {batch.reason && <p className="small">Reason: {batch.reason}</p>}
        {batch.retracted && <p className="small">Retracted: {batch.retracted}</p>}
        {batch.withheld && <p className="muted small">Its clients get only its hashes.</p>}
        {batch.notes.map((note, index) => (
          <Note key={index} note={note} />
        ))}
      </td>
      <td>
        <code>{batch.id}</code>
      </td>
      <td className="numeric">
        <div className="batch-acts">
          {!counts && (
            <span className="badge" data-tone="amber" data-testid="batch-standing">
              {batch.retracted === null ? "Invalid" : "Retracted"}
            </span>
          )}
          {batch.withheld && (
            <span className="badge" data-tone="amber" data-testid="batch-withheld">
              Withheld
            </span>
          )}
          {batch.annotatable && link("annotate")}
          {batch.annotatable && link("invalidate")}
          {batch.retractable ? link("retract") : batch.withholdable && link("retract", "Withhold")}
        </div>
      </td>
    </tr>
  );
}

/** One file can register many plans, and its summary tells of each. */
function Summary({ text, counts }: { text: string; counts: boolean }) {
  const [all, setAll] = useState(false);
  const end = all || text.length < 2 * FIRST_CHARACTERS ? -1 : text.indexOf(" ", FIRST_CHARACTERS);
  const shown = end < 0 ? text : `${text.slice(0, end)}…`;
  return (
    <p>
      {counts ? shown : <del>{shown}</del>}{" "}
      {end >= 0 && (
        <button className="link" onClick={() => setAll(true)}>
          More
        </button>
      )}
    </p>
  );
}

function Files({ files }: { files: string[] }) {
  const [all, setAll] = useState(false);
  const isCut = !all && files.length > FIRST_FILES;
  return (
    <p className="muted small">
      {(isCut ? files.slice(0, FIRST_FILES) : files).join(", ")}{" "}
      {isCut && (
        <button className="link" onClick={() => setAll(true)}>
          and {grouped(files.length - FIRST_FILES)} more
        </button>
      )}
    </p>
  );
}

function Note({ note: { at, author, text, invalid, run } }: { note: BatchNote }) {
  return (
    <div className="batch-note small" data-testid="batch-note" data-invalid={invalid}>
      <p>
        <b>
          {invalid ? "Invalidated" : "Note"}
          {run !== null && `, run ${run}`}:
        </b>{" "}
        {text}
      </p>
      <p className="muted">
        {author} · {at}
      </p>
    </div>
  );
}
