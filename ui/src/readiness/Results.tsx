import { useCanWrite } from "../backend/access";
import type { Figure as FigureData, ShownResult } from "../bindings";
import { Icon } from "../controls/Icon";
import { useFew } from "../controls/useFew";
import { Provenance } from "../figure/Badges";
import { Counts } from "../figure/Breakdown";
import { Explained } from "../figure/Figure";
import { Reading } from "../figure/Reading";
import { RowsUnder } from "../rows/RowsUnder";

const FIRST_RESULTS = 3;

type Props = { results: ShownResult[]; onDeclare: (figure: FigureData) => void };

/** How the version does, whatever its policy asks. */
export function Results({ results, onDeclare }: Props) {
  const canWrite = useCanWrite();
  const [shown, showAll] = useFew(results, FIRST_RESULTS);
  const namesDataset = new Set(results.map(({ figure }) => figure.dataset)).size > 1;
  if (results.length === 0) return null;
  return (
    <div className="gate-results">
      {shown.map(({ figure, filter }) => (
        <RowsUnder key={`${figure.dataset} ${figure.metric}`} filter={filter}>
          <div className="figure gate-result" data-testid="gate-result">
            <Explained figure={figure}>
              {figure.display.label} {namesDataset && <span className="muted">in {figure.dataset}</span>}
              <Icon name="info" />
            </Explained>
            <Reading figure={figure} linked level />
            <Counts figure={figure} sort="excluded" />
            <span className="cluster card-action">
              <Provenance figure={figure} />
              {canWrite && (
                <button className="link small" data-testid="declare" onClick={() => onDeclare(figure)}>
                  {figure.evidence_class === "unstated" ? "Declare…" : "Correct…"}
                </button>
              )}
            </span>
          </div>
        </RowsUnder>
      ))}
      {showAll}
    </div>
  );
}
