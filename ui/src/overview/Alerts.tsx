import { useState } from "react";

import { useCanWrite } from "../backend/access";
import type { Alert, Trend } from "../bindings";
import { Icon } from "../controls/Icon";
import { useFew } from "../controls/useFew";
import { Provenance } from "../figure/Badges";
import { RowsLink } from "../figure/Breakdown";
import { AcceptFallDialog } from "../readiness/AcceptFallDialog";
import { RowsUnder } from "../rows/RowsUnder";
import { HEIGHT, linesOf, WIDTH } from "./sparkline";

const FIRST_ALERTS = 6;

type Props = { alerts: Alert[]; onOpen: (alert: Alert) => void };

export function Alerts({ alerts, onOpen }: Props) {
  const canWrite = useCanWrite();
  const [listed, showAll] = useFew(alerts, FIRST_ALERTS);
  const [accepting, setAccepting] = useState<Alert | null>(null);
  return (
    <section className="card" aria-label="What needs attention">
      <ul className="alerts">
        {listed.map((alert) => (
          <li
            key={`${alert.dataset} ${alert.text} ${alert.detail}`}
            data-testid="alert"
            data-kind={alert.kind}
            data-system={alert.system}
            data-accepted={alert.accepted !== null}
          >
            <span className="alert-kind">
              <Icon name={alert.accepted ? "check" : "warning"} /> {alert.accepted ? "Accepted" : alert.label}
            </span>
            <Words alert={alert} />
            {alert.trend && <Sparkline trend={alert.trend} />}
            <span className="cluster">
              {canWrite && alert.kind === "fell" && !alert.accepted && (
                <button className="link" data-testid="alert-accept" onClick={() => setAccepting(alert)}>
                  Accept…
                </button>
              )}
              <button
                className="button"
                data-testid="alert-open"
                aria-label={`Open: ${alert.text}`}
                onClick={() => onOpen(alert)}
              >
                Open
              </button>
            </span>
          </li>
        ))}
      </ul>
      {showAll}
      {accepting?.system && (
        <AcceptFallDialog
          subject={{ system: accepting.system, dataset: accepting.dataset }}
          onClose={() => setAccepting(null)}
        />
      )}
    </section>
  );
}

function Words({ alert: { kind, text, detail, figure, filter, dataset, accepted } }: { alert: Alert }) {
  return (
    <div className="alert-words">
      <p>
        <span className="strong">{text}</span>{" "}
        {dataset !== null && dataset !== "default" && <span className="muted small">{dataset}</span>}{" "}
        {figure && <Provenance figure={figure} />}
      </p>
      <p className="muted small">
        {figure && kind !== "overdue" ? (
          <RowsUnder filter={filter}>
            <RowsLink figure={figure}>{detail}</RowsLink>
          </RowsUnder>
        ) : (
          detail
        )}
      </p>
      {accepted && (
        <p className="muted small">
          {accepted.author} accepted it on {accepted.at.slice(0, 10)}: {accepted.reason}
        </p>
      )}
    </div>
  );
}

function Sparkline({ trend }: { trend: Trend }) {
  const [before, after] = linesOf(trend);
  return (
    <svg className="sparkline" width={WIDTH} height={HEIGHT} role="img" aria-label="Day by day, before and since">
      <polyline points={before} />
      <polyline points={after} data-fallen />
    </svg>
  );
}
