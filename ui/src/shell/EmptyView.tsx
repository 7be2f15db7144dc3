import type { ReactNode } from "react";

import { useCanWrite } from "../backend/access";
import { useReading } from "../backend/reading";
import { Icon } from "../controls/Icon";
import { isFiltering } from "../filter/filter";

type Props = {
  need: string;
  /** The other ways to get runs, in the view that needs those. */
  more?: ReactNode;
  onImport: () => void;
  onImportFolder: () => void;
  onClearFilter: () => void;
};

export function EmptyView({ need, more, onImport, onImportFolder, onClearFilter }: Props) {
  const canWrite = useCanWrite();
  const filtering = isFiltering(useReading().filter);
  return (
    <div className="empty" data-testid="empty">
      <Icon name="sight" />
      <h1>{filtering ? "Nothing to show under this filter" : canWrite ? "Nothing to show yet" : "Nothing to show"}</h1>
      <p className="muted">{need}</p>
      <div className="cluster">
        {filtering && (
          <button className="button primary" onClick={onClearFilter}>
            Clear the filter
          </button>
        )}
        {canWrite && (
          <button className={filtering ? "button" : "button primary"} onClick={onImport}>
            Import a file…
          </button>
        )}
        {canWrite && (
          <button className="button" onClick={onImportFolder}>
            Import a folder…
          </button>
        )}
      </div>
      {canWrite && more && <div className="cluster">{more}</div>}
      {canWrite && more && !filtering && (
        <p className="muted small">
          Evaluation logs need no mapping: Inspect AI, promptfoo, JUnit XML, chat transcripts, OpenTelemetry, Langfuse
          and MLflow.
        </p>
      )}
    </div>
  );
}
