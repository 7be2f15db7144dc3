import { useState } from "react";

import { useReading } from "../backend/reading";
import type { ClientPage, Filter, TimelineEntry } from "../bindings";
import { Icon } from "../controls/Icon";
import { Pager } from "../controls/Pager";
import { SearchBox } from "../controls/Search";
import { capitalised, counted, spaced } from "../controls/words";
import { ExportForm } from "../export/ExportForm";
import { everyRow } from "../export/tables";
import { EvidenceBadge, TimingBadge } from "../figure/Badges";
import { DatesFilter } from "../filter/DatesFilter";
import type { OpenedRow } from "../rows/HistoryDrawer";
import { OpenedRowDrawer } from "../rows/OpenedRowDrawer";
import { RowsUnder } from "../rows/RowsUnder";
import { PAGE_SIZE, type Paging } from "./useClientPage";

type Props = { page: ClientPage; paging: Paging; dated: Filter; onDates: (filter: Filter) => void };

export function Timeline({ page: { timeline, total, undated }, paging, dated, onDates }: Props) {
  const [exporting, setExporting] = useState(false);
  const reading = useReading();
  const [opened, setOpened] = useState<OpenedRow | null>(null);
  const stale = paging.answer.isPlaceholderData;
  const open = ({ table, row }: TimelineEntry) => {
    // A stale line's id may name another row by now.
    if (!stale) setOpened({ ...reading, table, id: row });
  };

  return (
    <section className="card" data-testid="client-timeline">
      <header className="card-head">
        <h2>What was said, newest first</h2>
        <RowsUnder filter={dated}>
          <DatesFilter said onChange={onDates} />
        </RowsUnder>
        <SearchBox search={paging.searchBox} label="Search the timeline" testId="timeline-search" />
        <span className="card-action" data-testid="timeline-total">
          {total > PAGE_SIZE ? (
            <Pager noun="lines" offset={paging.offset} size={PAGE_SIZE} total={total} onOffset={paging.turnTo} />
          ) : (
            <span className="muted small" role="status">
              {counted(total, "line")}
            </span>
          )}
        </span>
        <button className="link" data-testid="timeline-export" onClick={() => setExporting(true)}>
          Export…
        </button>
      </header>
      {undated > 0 && (
        <p className="muted small" data-testid="timeline-undated">
          Left out for having no date: {counted(undated, "line")}.
        </p>
      )}
      {total === 0 ? (
        <p className="rows-none">
          {paging.search === "" && !dated.from && !dated.to ? "Nothing was said yet." : "No line matches."}
        </p>
      ) : (
        <table className="table sayings" data-stale={stale}>
          <thead>
            <tr>
              <th>When</th>
              <th>Asked, and said</th>
              <th>On what evidence</th>
              <th>Verdict</th>
            </tr>
          </thead>
          <tbody>
            {timeline.map((entry) => (
              <Line key={`${entry.table} ${entry.row}`} entry={entry} onOpen={() => open(entry)} />
            ))}
          </tbody>
        </table>
      )}
      {exporting && (
        <ExportForm
          store={reading.store}
          title="Export the timeline"
          choices={[
            { id: "own", name: "The timeline", request: { ...everyRow("timeline", dated), search: paging.search } },
          ]}
          first="own"
          onClose={() => setExporting(false)}
        />
      )}
      {opened && <OpenedRowDrawer row={opened} onClose={() => setOpened(null)} />}
    </section>
  );
}

function Line({ entry, onOpen }: { entry: TimelineEntry; onOpen: () => void }) {
  const { at, dataset, system, asked, said, grounds, evidence_class, timing, verdict, passed, checks } = entry;
  return (
    <tr data-testid="saying" data-table={entry.table}>
      <td>
        <p>{at ?? <span className="muted">Undated</span>}</p>
        <p className="muted small">{dataset === "default" ? system : `${system} · ${dataset}`}</p>
      </td>
      <td>
        <button className="link" data-testid="saying-open" onClick={onOpen}>
          {asked}
        </button>
        {said !== null && <p>{said}</p>}
      </td>
      <td>
        <span className="badges">
          <EvidenceBadge evidence={evidence_class} />
          {timing && <TimingBadge timing={timing} />}
        </span>
        {grounds.map((ground, index) => (
          <p key={index} className="muted small">
            {ground}
          </p>
        ))}
      </td>
      <td>
        <p className="saying-verdict" data-passed={passed}>
          <Icon name={passed === null ? "descriptive" : passed ? "better" : "worse"} />
          {capitalised(spaced(verdict))}
        </p>
        {checks !== null && <p className="muted small">{checks}</p>}
      </td>
    </tr>
  );
}
