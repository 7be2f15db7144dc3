type Props = { columns: string[]; dropped: string[]; onDropped: (dropped: string[]) => void };

export function Columns({ columns, dropped, onDropped }: Props) {
  const kept = columns.filter((column) => !dropped.includes(column));
  return (
    <div className="export-columns" role="group" aria-label="Columns">
      <div className="cluster">
        <span className="muted">
          Columns: {kept.length} of {columns.length}
        </span>
        <button type="button" className="link" data-testid="export-every-column" onClick={() => onDropped([])}>
          All
        </button>
        <button type="button" className="link" data-testid="export-no-column" onClick={() => onDropped(columns)}>
          None
        </button>
      </div>
      <div className="export-ticks">
        {columns.map((column) => (
          <label key={column} className="cluster" title={column} data-testid="export-column">
            <input
              type="checkbox"
              checked={kept.includes(column)}
              onChange={({ target }) =>
                onDropped(target.checked ? dropped.filter((other) => other !== column) : [...dropped, column])
              }
            />
            <span className="truncated">{column}</span>
          </label>
        ))}
      </div>
    </div>
  );
}
