import { useQuery } from "@tanstack/react-query";

import { call, faultOf } from "../backend/call";
import { storeKey, type Reading } from "../backend/reading";
import { commands, type History, type HistoryEvent, type RowTable } from "../bindings";
import { FaultNotice } from "../controls/FaultNotice";
import { Modal } from "../controls/Modal";
import { FileFailure } from "../failures/FileFailure";

/** An id names a row only within one revision and filter, so both are kept as they were at the click. */
export type OpenedRow = Reading & { table: RowTable; id: number };

export function HistoryDrawer({ row, onClose }: { row: OpenedRow; onClose: () => void }) {
  const { store, filter, table, id } = row;
  const history = useQuery({
    queryKey: storeKey(store, "history", filter, table, id),
    queryFn: () => call(commands.history(filter, table, id)),
  });
  const { data } = history;

  return (
    <Modal shape="side" title={data?.title ?? "History"} testId="history" onClose={onClose}>
      <div className="modal-body history" tabIndex={0} data-autofocus aria-busy={history.isFetching || undefined}>
        {history.isPending && <div className="skeleton" />}
        {history.error && <FaultNotice fault={faultOf(history.error)} />}
        {data && <HistoryBody history={data} />}
      </div>
      <FileFailure row={row} asFoot />
    </Modal>
  );
}

export function HistoryBody({ history }: { history: History }) {
  return (
    <>
      <h3>As it stands</h3>
      <dl className="fields">
        {history.fields.map(({ name, value }, index) => (
          <div key={index}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
      </dl>
      <h3>History</h3>
      <ol className="timeline">
        {history.events.map((event, index) => (
          <Event key={index} event={event} />
        ))}
      </ol>
    </>
  );
}

function Event({ event }: { event: HistoryEvent }) {
  return (
    <li data-retracted={event.retracted}>
      <p className="cluster">
        <span className="strong">{event.what}</span>
        {event.retracted && (
          <span className="badge" data-tone="amber">
            Retracted
          </span>
        )}
      </p>
      <p className="muted small">
        {event.at} · {event.author} · batch <span title={event.batch}>{event.batch.slice(0, 8)}</span>
      </p>
      {event.reason && <p>Reason: {event.reason}</p>}
      <dl className="fields small">
        {event.changes.map((change, index) => (
          <div key={index}>
            <dt>{change.name}</dt>
            <dd>
              {change.old !== null && (
                <>
                  <del>{change.old}</del> <span className="muted">to</span>{" "}
                </>
              )}
              {change.new}
            </dd>
          </div>
        ))}
      </dl>
    </li>
  );
}
