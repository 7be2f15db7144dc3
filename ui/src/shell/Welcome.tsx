import "./welcome.css";

import { canWrite } from "../backend/access";
import type { StoreInfo } from "../bindings";
import { Icon, type IconName } from "../controls/Icon";
import { RecentStores } from "../recent/RecentStores";
import type { Actions } from "./actions";

export function Welcome({ store, actions }: { store: StoreInfo | null; actions: Actions }) {
  return (
    <div className="welcome">
      <Icon name="sight" />
      <h1>What does the record prove?</h1>
      <p className="muted">
        Backsight checks what an agent forecast and how it did in its evaluations, and says how far the evidence
        reaches.
      </p>
      <div className="welcome-ways">
        <div className="card starts">
          <Start icon="calibration" testId="welcome-demo" title="Explore the demo" onClick={actions.openDemo}>
            A synthetic year of an agent’s forecasts and runs
          </Start>
          {canWrite(store) && (
            <>
              <Start icon="forecasts" testId="welcome-import" title="Import a file" onClick={actions.importFile}>
                A spreadsheet or an evaluation log. Or drop it here
              </Start>
              <Start
                icon="folder"
                testId="welcome-import-folder"
                title="Import a folder"
                onClick={actions.importFolder}
              >
                Logs from Inspect, promptfoo, JUnit and others
              </Start>
              <Start icon="play" testId="run-suite" title="Run a suite" onClick={actions.runSuite}>
                Put an agent through its cases, on this computer
              </Start>
            </>
          )}
          <Start icon="record" testId="welcome-open" title="Open a store" onClick={actions.openStore}>
            A .backsight file: a store, or a client’s slice
          </Start>
          <Start icon="team" testId="welcome-connect" title="Connect to a team store" onClick={actions.connect}>
            A PostgreSQL database that your team shares
          </Start>
        </div>
        <RecentStores open={store?.path} onOpen={actions.openRecent} />
      </div>
      {store && <p className="muted small">{store.name} is open, and holds no records yet.</p>}
    </div>
  );
}

type StartProps = { icon: IconName; testId: string; title: string; onClick: () => void; children: string };

function Start({ icon, testId, title, onClick, children }: StartProps) {
  return (
    <button className="start" data-testid={testId} onClick={onClick}>
      <Icon name={icon} />
      <span>
        <span className="strong">{title}</span>
        <span className="muted">{children}</span>
      </span>
      <Icon name="right" />
    </button>
  );
}
