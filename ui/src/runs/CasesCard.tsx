import "./cases.css";

import { useState } from "react";

import { call, faultOf } from "../backend/call";
import { isLoading, useReading, useStoreQuery } from "../backend/reading";
import { commands, type Query, type Versus } from "../bindings";
import { FaultNotice } from "../controls/FaultNotice";
import { Pager } from "../controls/Pager";
import { lastOffset } from "../controls/pages";
import { SearchBox, useSearch } from "../controls/Search";
import { Select } from "../controls/Select";
import { counted } from "../controls/words";
import { CaseDrawer, type OpenedCase } from "./CaseDrawer";
import { CaseLines } from "./CaseLines";
import { GlyphKey } from "./Glyph";

const FIRST_SIZE = 15;
const SIZES = [FIRST_SIZE, 50, 200];

type Props = { query: Query; versus: Versus | null; mixedKinds: boolean; onlyScores: boolean };

export function CasesCard({ query, versus, mixedKinds, onlyScores }: Props) {
  const { store } = useReading();
  const [size, setSize] = useState(FIRST_SIZE);
  const [opened, setOpened] = useState<OpenedCase | null>(null);
  const searchBox = useSearch();
  const search = searchBox.text;

  // Another list starts from its first page. New records alone keep the place.
  const listing = JSON.stringify([query.filter, query.focus, query.versus, search, size]);
  const [turned, setTurned] = useState({ listing, offset: 0 });
  const offset = turned.listing === listing ? turned.offset : 0;

  const answer = useStoreQuery(["cases", query, search, offset, size], () =>
    call(commands.cases(query, search, offset, size)),
  );
  const { data: page, isPlaceholderData: stale } = answer;
  if (page && !stale && offset > lastOffset(page.total, size)) {
    setTurned({ listing, offset: lastOffset(page.total, size) });
  }

  return (
    <section
      className="card cases"
      data-testid="cases"
      aria-busy={isLoading(answer) || searchBox.isSettling || undefined}
    >
      <header className="card-head">
        <h2>{onlyScores ? "Cases" : `Cases, ${versus ? "regressions" : "failures"} first`}</h2>
        <SearchBox
          search={searchBox}
          label="Search the cases"
          testId="cases-search"
          placeholder="Case, behaviour or reason"
        />
        <span className="card-action" data-testid="cases-total">
          {page && page.total > size && (
            <Pager
              noun="cases"
              offset={offset}
              size={size}
              total={page.total}
              onOffset={(to) => setTurned({ listing, offset: to })}
            />
          )}
          {page && page.total <= size && <span className="muted small">{counted(page.total, "case")}</span>}
        </span>
      </header>
      {answer.error && <FaultNotice fault={faultOf(answer.error)} onRetry={answer.refetch} />}
      {answer.isPending && <div className="skeleton" />}
      {page?.total === 0 && <p className="rows-none">No case matches.</p>}
      {page && page.lines.length > 0 && (
        <CaseLines
          lines={page.lines}
          mixedKinds={mixedKinds}
          onlyScores={onlyScores}
          stale={stale}
          onOpen={(line, row) => {
            // A stale mark's id may name another run by now.
            if (!stale) setOpened({ reading: { store, filter: query.filter }, line, versus, row });
          }}
        />
      )}
      <footer>
        <GlyphKey />
        {page && page.total > FIRST_SIZE && (
          <Select
            data-testid="cases-size"
            aria-label="Cases on a page"
            value={String(size)}
            onChoose={(value) => setSize(Number(value))}
          >
            {SIZES.map((option) => (
              <option key={option} value={option}>
                {option} a page
              </option>
            ))}
          </Select>
        )}
      </footer>
      {opened && <CaseDrawer opened={opened} onClose={() => setOpened(null)} />}
    </section>
  );
}
