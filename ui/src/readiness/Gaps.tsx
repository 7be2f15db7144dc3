import { useCanWrite } from "../backend/access";
import type { GapLine } from "../bindings";

type Props = { gaps: GapLine[]; onAccept: (dataset: string) => void };

/** The rows that could hide a wrong result, and who has accepted them. */
export function Gaps({ gaps, onAccept }: Props) {
  const canWrite = useCanWrite();
  const namesDataset = gaps.some(({ dataset }) => dataset !== "default");
  if (gaps.length === 0) return null;
  return (
    <section className="card" data-testid="gaps">
      <h2 className="card-head">Gaps in its record</h2>
      <ul className="gaps">
        {gaps.map((line) => (
          <li key={`${line.dataset} ${line.gap}`} data-testid="gap" data-accepted={line.accepted !== null}>
            <p>
              {line.text} {namesDataset && <span className="muted">in {line.dataset}</span>}
            </p>
            <p className="muted small">
              {acceptanceOf(line) ?? "Counted against it."}{" "}
              {canWrite && !line.accepted && (
                <button className="link" data-testid="gap-accept" onClick={() => onAccept(line.dataset)}>
                  Accept…
                </button>
              )}
            </p>
          </li>
        ))}
      </ul>
    </section>
  );
}

export function acceptanceOf({ accepted }: GapLine): string | null {
  return accepted && `Accepted by ${accepted.author}, ${accepted.at}: “${accepted.reason ?? ""}”`;
}
