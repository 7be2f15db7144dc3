import { useState } from "react";

import { useReading } from "../backend/reading";
import type { ClientPage, TimelineEntry } from "../bindings";
import { Icon } from "../controls/Icon";
import { Pager } from "../controls/Pager";
import { capitalised, counted, spaced } from "../controls/words";
import { EvidenceBadge, TimingBadge } from "../figure/Badges";
import { HistoryDrawer, type OpenedRow } from "../rows/HistoryDrawer";
import { RunDrawer } from "../trace/RunDrawer";
import { PAGE_SIZE, type Paging } from "./useClientPage";

export function Timeline({ page: { timeline, total }, paging }: { page: ClientPage; paging: Paging }) {
  const reading = useReading();
  const [opened, setOpened] = useState<OpenedRow | null>(null);
  const stale = paging.answer.isPlaceholderData;
  const Drawer = opened?.table === "forecasts" ? HistoryDrawer : RunDrawer;
  const open = ({ table, row }: TimelineEntry) => {
    // A stale line's id may name another row by now.
    if (!stale) setOpened({ ...reading, table, id: row });
  };

  return (
    <section className="card" data-testid="client-timeline">
      <header className="card-head">
        <h2>What was said, newest first</h2>
        <label className="search">
          <Icon name="search" />
          <input
            className="input"
            data-testid="timeline-search"
            aria-label="Search the timeline"
            placeholder="Search"
            spellCheck={false}
            value={paging.typed}
            onChange={(event) => paging.setTyped(event.target.value)}
          />
        </label>
        <span className="card-action" data-testid="timeline-total">
          {total > PAGE_SIZE ? (
            <Pager noun="lines" offset={paging.offset} size={PAGE_SIZE} total={total} onOffset={paging.turnTo} />
          ) : (
            <span className="muted small" role="status">
              {counted(total, "line")}
            </span>
          )}
        </span>
      </header>
      {total === 0 ? (
        <p className="rows-none">{paging.typed.trim() === "" ? "Nothing was said yet." : "No line matches."}</p>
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
            {timeline.map((saying) => (
              <Line key={`${saying.table} ${saying.row}`} saying={saying} onOpen={() => open(saying)} />
            ))}
          </tbody>
        </table>
      )}
      {opened && <Drawer row={opened} onClose={() => setOpened(null)} />}
    </section>
  );
}

function Line({ saying, onOpen }: { saying: TimelineEntry; onOpen: () => void }) {
  const { at, dataset, system, asked, said, grounds, evidence_class, timing, verdict, passed, checks } = saying;
  return (
    <tr data-testid="saying" data-table={saying.table}>
      <td>
        <p>{at ?? <span className="muted">Undated</span>}</p>
        <p className="muted small">
          {system} · {dataset}
        </p>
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
