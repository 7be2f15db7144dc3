import "./clients.css";

import { useReading } from "../backend/reading";
import type { ClientLine } from "../bindings";
import { Icon } from "../controls/Icon";
import { counted, grouped } from "../controls/words";
import { Answered } from "../plans/Answered";
import { ClientPage } from "./ClientPage";
import { useClients } from "./useClients";

type Props = {
  client: string | null;
  onClient: (client: string | null) => void;
  onViewAs: (client: string) => void;
  onExport: () => void;
};

export function ClientsView({ client, onClient, onViewAs, onExport }: Props) {
  const { house } = useReading().store.access;
  return (
    <Answered answer={useClients()}>
      {(lines) => {
        const isAlone = !house && lines.length === 1;
        const line = isAlone ? lines[0] : lines.find((one) => one.client === client);
        if (!line) return lines.length > 0 ? <List lines={lines} house={house} onClient={onClient} /> : <None />;
        return (
          <ClientPage
            key={line.client}
            line={line}
            onBack={isAlone ? null : () => onClient(null)}
            onViewAs={() => onViewAs(line.client)}
            onExport={onExport}
          />
        );
      }}
    </Answered>
  );
}

function None() {
  return (
    <div className="empty" data-testid="empty">
      <Icon name="clients" />
      <h1>No client has records yet</h1>
      <p className="muted">
        A client shows here once an import names it, in a column or as a fixed value, or a suite runs under its profile.
      </p>
    </div>
  );
}

function List({ lines, house, onClient }: { lines: ClientLine[]; house: boolean } & Pick<Props, "onClient">) {
  return (
    <>
      <header className="page-head">
        <h1 data-testid="headline">{counted(lines.length, "client has", "clients have")} records here.</h1>
        <p className="muted">Each client sees its own records and the shared ones, and nobody else’s.</p>
      </header>
      <section className="card">
        <table className="table clients" aria-label="Clients">
          <thead>
            <tr>
              <th>Client</th>
              <th className="numeric">Forecasts</th>
              <th className="numeric">Runs</th>
              <th>Profiles</th>
              <th>Last recorded</th>
              {house && <th>Last slice</th>}
            </tr>
          </thead>
          <tbody>
            {lines.map(({ client, forecasts, runs, profiles, last_recorded, withheld, slices }) => (
              <tr key={client}>
                <th scope="row">
                  <button className="link strong" data-testid="client" onClick={() => onClient(client)}>
                    {client}
                  </button>{" "}
                  {withheld > 0 && <span className="badge">{counted(withheld, "batch", "batches")} withheld</span>}
                </th>
                <td className="numeric">{grouped(forecasts)}</td>
                <td className="numeric">{grouped(runs)}</td>
                <td>{profiles.join(", ") || <span className="muted">None</span>}</td>
                <td>{last_recorded}</td>
                {house && <td>{slices[0]?.authorship.at ?? <span className="muted">None issued</span>}</td>}
              </tr>
            ))}
          </tbody>
        </table>
      </section>
    </>
  );
}
