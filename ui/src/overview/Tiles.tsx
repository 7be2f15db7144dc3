import type { UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";

import { call, faultOf } from "../backend/call";
import { isLoading, useReading, useStoreQuery } from "../backend/reading";
import { commands, type Readiness } from "../bindings";
import { FaultNotice } from "../controls/FaultNotice";
import { capitalised, counted } from "../controls/words";
import { Provenance } from "../figure/Badges";
import { Reading } from "../figure/Reading";
import { NO_FILTER } from "../filter/filter";
import { lastVisitTo } from "../recent/memory";
import { RowsUnder } from "../rows/RowsUnder";
import { NOWHERE, type Place } from "../shell/place";
import type { Page } from "../shell/sections";

type TileProps = { name: string; title: string; answer: UseQueryResult; children: ReactNode };

function Tile({ name, title, answer, children }: TileProps) {
  return (
    <section className="card tile" data-testid={`tile-${name}`} aria-busy={isLoading(answer) || undefined}>
      <h2>{title}</h2>
      {answer.isPending && <div className="skeleton" />}
      {answer.error ? <FaultNotice fault={faultOf(answer.error)} onRetry={answer.refetch} /> : children}
    </section>
  );
}

function verdictOf({ recommendation, system }: Readiness): string {
  return `${capitalised(recommendation)} ${system}`;
}

/** The rest of the gate's headline, and the version's leading figure. */
function Grounds({ gate }: { gate: Readiness }) {
  const [result] = gate.results;
  return (
    <>
      <p className="muted">{capitalised(gate.headline.slice(verdictOf(gate).length).replace(/^[: ]+/, ""))}</p>
      {result && (
        <RowsUnder filter={result.filter}>
          <div className="cluster small" data-testid="tile-result">
            <Reading figure={result.figure} linked named />
            <Provenance figure={result.figure} />
          </div>
        </RowsUnder>
      )}
    </>
  );
}

/** The gate, what waits for a person, and what is new. Each is drawn as it arrives. */
export function Tiles({ onMove }: { onMove: (change: Partial<Place>) => void }) {
  const { store } = useReading();
  const since = lastVisitTo(store.path);
  const gate = useStoreQuery(["gate"], () => call(commands.readiness(NOWHERE.gate)), store.access.house);
  const waiting = useStoreQuery(["waiting"], () => call(commands.waiting()));
  const news = useStoreQuery(["news", since], () => call(commands.news(since)));
  const lead = (page: Page, text: string, tone?: string) => (
    <button
      className="link plain tile-lead"
      data-tone={tone}
      onClick={() => onMove({ page, filter: NO_FILTER, gate: NOWHERE.gate })}
    >
      {text}
    </button>
  );
  const { claims = 0, reviews = 0, overdue = 0 } = waiting.data ?? {};

  return (
    <div className="tiles">
      {store.access.house && gate.data !== null && (
        <Tile name="gate" title="Ship or hold" answer={gate}>
          {gate.data && (
            <>
              {lead("readiness", verdictOf(gate.data), gate.data.recommendation)}
              <Grounds gate={gate.data} />
            </>
          )}
        </Tile>
      )}
      <Tile name="waiting" title="Waiting for a person" answer={waiting}>
        {claims > 0 && lead("queue", `${counted(claims, "claim")} to settle`)}
        {reviews > 0 && lead("graders", `${counted(reviews, "verdict")} to review`)}
        {overdue > 0 && <p className="muted">{counted(overdue, "claim is", "claims are")} past due.</p>}
        {waiting.data && claims + reviews === 0 && <p className="muted">Nothing is waiting.</p>}
      </Tile>
      <Tile name="news" title={since ? "Since your last visit" : "In the last week"} answer={news}>
        <p className="muted">{news.data?.text}</p>
      </Tile>
    </div>
  );
}
