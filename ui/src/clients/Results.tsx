import type { Figure as FigureData, ProfileResult } from "../bindings";
import { Icon } from "../controls/Icon";
import { Provenance } from "../figure/Badges";
import { Explained, Figure } from "../figure/Figure";

export function Results({ results }: { results: ProfileResult[] }) {
  const hasProfile = results.some(({ own }) => own);
  return (
    <section className="card" data-testid="client-results">
      <header className="card-head">
        <h2>{hasProfile ? "Runs that met the house’s criteria, and the profile’s" : "Runs that passed"}</h2>
        {!hasProfile && <p className="muted small">None ran under a profile of this client’s.</p>}
      </header>
      <table className="table client-results">
        <thead>
          <tr>
            <th>System</th>
            <th>House criteria</th>
            {hasProfile && <th>Client profile</th>}
            <th className="numeric">Evidence</th>
          </tr>
        </thead>
        <tbody>
          {results.map(({ dataset, system, profile, house, own }) => (
            <tr key={JSON.stringify([dataset, system])} data-testid="client-result">
              <th scope="row">
                {system} {dataset !== "default" && <span className="muted small">in {dataset}</span>}
                {profile !== null && <span className="muted small">, profile {profile}</span>}
              </th>
              <Result figure={house} />
              {hasProfile && (own ? <Result figure={own} /> : <td className="muted">No profile</td>)}
              <td className="numeric">
                <Provenance figure={house} />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}

function Result({ figure }: { figure: FigureData }) {
  return (
    <td>
      <div className="cluster">
        <Figure variant="cell" figure={figure} />
        <Explained figure={figure}>
          <span className="visually-hidden">{figure.display.label}: the whole claim</span>
          <Icon name="info" />
        </Explained>
      </div>
    </td>
  );
}
