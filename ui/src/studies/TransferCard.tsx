import { useCanWrite } from "../backend/access";
import type { Attribution, Card, CardResult, ComponentPair, Figure as FigureData } from "../bindings";
import { Disclosure } from "../controls/Disclosure";
import { capitalised, counted, spaced } from "../controls/words";
import { SupportsBadge } from "../figure/Badges";
import { Figure } from "../figure/Figure";
import { Fact } from "../plans/Fact";
import { History } from "../plans/History";
import { RowsUnder } from "../rows/RowsUnder";
import { Paged } from "../trace/Paged";
import { wholeCard } from "./cardForm";
import { Funnel } from "./Funnel";

const ATTRIBUTIONS: Record<Attribution, { label: string; tone: string }> = {
  isolated: { label: "One change, isolated", tone: "blue" },
  system_comparison: { label: "System comparison: attributes nothing", tone: "amber" },
  unverified: { label: "Change not shown by the record", tone: "amber" },
};

type Props = { result: CardResult; startOpen: boolean; onAmend: (card: Card) => void; onExport: (id: string) => void };

export function TransferCard({ result, startOpen, onAmend, onExport }: Props) {
  const card = wholeCard(result.card);
  const { label, tone } = ATTRIBUTIONS[result.attribution];
  const canWrite = useCanWrite();
  const side = (system: string, regime: string | null) => (regime ? `${system} in ${regime}` : system);
  const sides = {
    baseline: side(card.baseline, card.baseline_regime),
    candidate: side(card.candidate, card.candidate_regime),
  };

  return (
    <article className="card plan-card" data-testid="card" data-id={card.id} data-attribution={result.attribution}>
      <header className="plan-head">
        <h2>{card.id}</h2>
        <span className="badges">
          <span className="badge">{capitalised(spaced(card.boundary))} boundary</span>
          <span className="badge" data-tone={tone}>
            {label}
          </span>
          <SupportsBadge supports={result.supports} />
        </span>
        <div className="cluster">
          <button className="link" aria-label={`Export ${card.id}`} onClick={() => onExport(card.id)}>
            Export…
          </button>
          {canWrite && (
            <button
              className="link"
              data-testid="amend-card"
              aria-label={`Amend ${card.id}`}
              onClick={() => onAmend(card)}
            >
              Amend…
            </button>
          )}
        </div>
      </header>
      <dl className="plan-facts card-lines" data-testid="card-lines">
        <Fact name="Changed">{result.changed}</Fact>
        <Fact name="Measured">{result.measured}</Fact>
        <Fact name="Supports">{result.reach}</Fact>
      </dl>
      <Disclosure label="Figures, components and stages" testId="card-details" startOpen={startOpen}>
        <RowsUnder filter={result.filter}>
          <div className="card-evidence">
            <div className="card-measures">
              <Measure title="Local, at the boundary" figure={result.local} />
              <Measure title="Downstream" figure={result.downstream} />
            </div>
            <Components components={result.components} {...sides} />
            {result.funnel.length > 0 && <Funnel stages={result.funnel} {...sides} />}
          </div>
        </RowsUnder>
        {result.traces.length > 0 && (
          <Disclosure label={`${counted(result.traces.length, "trace")}, by hash`} testId="card-traces">
            <Paged noun="traces" title="SHA-256" items={result.traces}>
              {(hash, index) => (
                <li key={index}>
                  <code>{hash}</code>
                </li>
              )}
            </Paged>
          </Disclosure>
        )}
      </Disclosure>
      <footer className="card-foot">
        {result.limits.length > 0 && (
          <ul className="limits" aria-label="Limits">
            {result.limits.map((limit) => (
              <li key={limit}>{limit}</li>
            ))}
          </ul>
        )}
        {result.study && (
          <p className="muted small">Its local measure is the primary metric of the study {result.study}.</p>
        )}
        <History first="Registered" history={result.history} />
      </footer>
    </article>
  );
}

function Measure({ title, figure }: { title: string; figure: FigureData | null }) {
  return (
    <section>
      <h3>{title}</h3>
      {figure ? <Figure variant="small" figure={figure} /> : <p className="muted">One side has no rows yet.</p>}
    </section>
  );
}

function Components({
  components,
  baseline,
  candidate,
}: {
  components: ComponentPair[];
  baseline: string;
  candidate: string;
}) {
  const cell = (value: string | null) => <td>{value ?? <span className="muted">Not recorded</span>}</td>;
  if (components.length === 0) return null;
  return (
    <section data-testid="components">
      <h3>Components, as the runs record them</h3>
      <table className="table funnel components">
        <thead>
          <tr>
            <th>Component</th>
            <th>Baseline, {baseline}</th>
            <th>Candidate, {candidate}</th>
            <th className="numeric">Change</th>
          </tr>
        </thead>
        <tbody>
          {components.map((pair) => (
            <tr key={pair.name} data-differs={pair.differs}>
              <th scope="row">{capitalised(spaced(pair.name))}</th>
              {cell(pair.baseline)}
              {cell(pair.candidate)}
              <td className="numeric">
                <Change pair={pair} />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}

function Change({ pair: { differs, declared, baseline, candidate } }: { pair: ComponentPair }) {
  if (!differs && !declared)
    return <span className="muted small">{baseline === null || candidate === null ? "Unknown" : "Same"}</span>;
  return (
    <span className="badge" data-tone={differs && declared ? "blue" : "amber"}>
      {!differs ? "Declared, not seen" : declared ? "Declared" : "Not declared"}
    </span>
  );
}
