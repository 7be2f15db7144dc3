import { useCanWrite } from "../backend/access";
import type { QueueItem } from "../bindings";
import { capitalised, counted } from "../controls/words";

type Props = { item: QueueItem; where: string[]; onResolve: (outcome?: string) => void };

export function OpenClaim({ item, where, onResolve }: Props) {
  const canWrite = useCanWrite();
  const { overdue_days: days, jump } = item;
  return (
    <li className="queue-item" data-testid="queue-item">
      <div className="queue-head">
        <Title item={item} where={where} />
        {days !== null && (
          <span className="badge" data-tone="amber">
            {days > 0 ? `Overdue by ${counted(days, "day")}` : "Overdue"}
          </span>
        )}
        {canWrite && !jump && (
          <button
            className="button"
            data-testid="queue-settle"
            aria-label={`Settle: ${item.claim ?? item.question}`}
            onClick={() => onResolve()}
          >
            Settle…
          </button>
        )}
      </div>
      <Said forecasts={item.forecasts} />
      {jump && (
        <div className="queue-jump" data-testid="queue-jump">
          <div>
            <p className="strong">The price jumped as it would at a split</p>
            <p>{jump.prices}</p>
          </div>
          {canWrite && (
            <>
              <button className="button" data-testid="jump-real" onClick={() => onResolve(jump.confirming)}>
                The move was real…
              </button>
              <button className="button" data-testid="jump-split" onClick={() => onResolve("void")}>
                It was a split…
              </button>
            </>
          )}
        </div>
      )}
    </li>
  );
}

/** What was said then stands beside what was said later, so that hindsight shows. */
export function SettledClaim({ item, where, onResolve }: Props) {
  const canWrite = useCanWrite();
  return (
    <li className="queue-item" data-testid="queue-settled">
      <div className="queue-head">
        <Title item={item} where={where} />
        {item.outcome && <span className="badge">{capitalised(item.outcome)}</span>}
        {canWrite && (
          <button
            className="link"
            data-testid="queue-correct"
            aria-label={`Correct: ${item.claim ?? item.question}`}
            onClick={() => onResolve()}
          >
            Correct…
          </button>
        )}
      </div>
      <div className="queue-then-later">
        <div>
          <h3 className="muted small">At the time</h3>
          <Said forecasts={item.forecasts} />
        </div>
        <div>
          <h3 className="muted small">Explained later</h3>
          <p className={item.explanation ? undefined : "muted"}>{item.explanation ?? "No explanation was given."}</p>
          {item.source && <p className="muted small">Source: {item.source}</p>}
        </div>
      </div>
    </li>
  );
}

function Title({ item, where }: Omit<Props, "onResolve">) {
  const facts = [
    item.subject,
    item.claim && item.question,
    ...where,
    item.due_at ? `due ${item.due_at}` : "no due date",
  ];
  return (
    <div>
      <p className="strong">{item.claim ?? item.question}</p>
      <p className="muted small">{facts.filter(Boolean).join(" · ")}</p>
    </div>
  );
}

function Said({ forecasts }: Pick<QueueItem, "forecasts">) {
  return (
    <ul className="queue-said">
      {forecasts.map(({ system, made_at: madeAt, said, note }, index) => (
        <li key={index}>
          <p>
            {system}: {said} {madeAt && <span className="muted small">· {madeAt}</span>}
          </p>
          {note && <p className="queue-note">{note}</p>}
        </li>
      ))}
    </ul>
  );
}
