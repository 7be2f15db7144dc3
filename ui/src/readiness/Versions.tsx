import { useCanWrite } from "../backend/access";
import type { VersionLine } from "../bindings";
import { useFew } from "../controls/useFew";
import { placedInWords } from "./order";

const LATEST_VERSIONS = 6;

type Props = { system: string; versions: VersionLine[]; onCorrect: () => void };

export function Versions({ system, versions, onCorrect }: Props) {
  const canWrite = useCanWrite();
  const [shown, showAll] = useFew(versions, versions.slice(-LATEST_VERSIONS));
  if (versions.length < 2) return null;
  return (
    <section className="card" data-testid="versions">
      <header className="card-head">
        <h2>Versions, oldest first</h2>
        {canWrite && (
          <button className="link small card-action" data-testid="order" onClick={onCorrect}>
            Reorder…
          </button>
        )}
      </header>
      <ol className="versions">
        {shown.map((version) => (
          <li key={version.system} data-testid="version">
            <span className={version.system === system ? "strong" : undefined}>{version.system}</span>{" "}
            <span className="muted small">{placedInWords(version)}</span>
          </li>
        ))}
      </ol>
      {showAll}
    </section>
  );
}
