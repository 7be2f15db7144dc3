import { useCanWrite } from "../backend/access";
import type { Course, Protocol, Study, StudyResult } from "../bindings";
import { Disclosure } from "../controls/Disclosure";
import { counted } from "../controls/words";
import { StandingBadge, SupportsBadge } from "../figure/Badges";
import { Figure } from "../figure/Figure";
import { Fact } from "../plans/Fact";
import { signed } from "../plans/History";
import { RowsUnder } from "../rows/RowsUnder";

const COURSES: Record<Course, string> = {
  waiting: "Waiting for evidence",
  running: "Running",
  judged: "Judged",
  open_ended: "Open-ended",
};

export function StudyCard({ result, onAmend }: { result: StudyResult; onAmend: (study: Study) => void }) {
  const { id, protocols, tried } = result;
  const canWrite = useCanWrite();
  const current = protocols.at(-1);
  if (!current) return null;
  const { study, figure } = current;
  const isAmended = protocols.length > 1;

  return (
    <article
      className="card plan-card"
      data-testid="study"
      data-id={id}
      data-standing={current.standing}
      data-course={current.course}
    >
      <header className="plan-head">
        <h2>{id}</h2>
        <Marks protocol={current} />
        {isAmended && (
          <span className="badge" data-tone="amber-quiet">
            Amended
          </span>
        )}
        {canWrite && (
          <div className="cluster">
            <button
              className="link"
              data-testid="amend-study"
              aria-label={`Amend ${id}`}
              onClick={() => onAmend(study)}
            >
              Amend…
            </button>
          </div>
        )}
      </header>
      <p className="study-headline" data-testid="study-headline">
        {current.headline}
      </p>
      <div className="study-body">
        <dl className="plan-facts">
          <Fact name="Hypothesis">“{study.hypothesis}”</Fact>
          <Fact name="Design">{current.design}</Fact>
          <Fact name="Size" testId="study-progress">
            <Meter text={current.progress} value={current.reached} most={study.size} />
          </Fact>
          <Fact name="Spend" testId="study-spend">
            <Meter text={current.spend} value={current.spent} most={study.cost_cap} over={current.over_cap} />
          </Fact>
          {current.expectation && <Fact name="Expected">{current.expectation}</Fact>}
          <Fact name="Tried" testId="study-tried">
            {counted(tried, "study", "studies")} on {study.system}
          </Fact>
          {!isAmended && <Fact name="Registered">{signed("", current.authorship)}</Fact>}
        </dl>
        <div className="study-figure">
          {figure ? (
            <RowsUnder filter={current.filter}>
              <Figure variant="primary" figure={figure} />
            </RowsUnder>
          ) : (
            <p className="muted">Its figure shows here once {study.system} has rows in this population.</p>
          )}
        </div>
      </div>
      {isAmended && (
        <Disclosure
          label={`The result under each of its ${protocols.length} protocols`}
          testId="study-protocols"
          startOpen
        >
          <ol className="protocols">
            {protocols.map((protocol, index) => (
              <ProtocolColumn key={index} protocol={protocol} index={index} inForce={protocol === current} />
            ))}
          </ol>
        </Disclosure>
      )}
    </article>
  );
}

function Marks({ protocol }: { protocol: Protocol }) {
  return (
    <span className="badges">
      <StandingBadge standing={protocol.standing} />
      <span className="badge">{COURSES[protocol.course]}</span>
      <SupportsBadge supports={protocol.supports} />
    </span>
  );
}

type MeterProps = { text: string; value: number | null; most?: number | null; over?: boolean };

function Meter({ text, value, most, over = false }: MeterProps) {
  return (
    <div className="study-meter" data-over={over}>
      <span>{text}</span>
      {over && (
        <span className="badge" data-tone="amber">
          Over the cap
        </span>
      )}
      {value !== null && most ? (
        <div className="progress-track" aria-hidden="true">
          <div style={{ width: `${Math.min(100, (100 * value) / most)}%` }} />
        </div>
      ) : null}
    </div>
  );
}

function ProtocolColumn({ protocol, index, inForce }: { protocol: Protocol; index: number; inForce: boolean }) {
  const { authorship, changes, figure } = protocol;
  return (
    <li data-testid="protocol">
      <header className="plan-head">
        <h3>
          {index === 0 ? "As first registered" : `Amendment ${index}`}
          {inForce && ", in force"}
        </h3>
        <Marks protocol={protocol} />
      </header>
      <div className="small">
        <p className="muted">{signed(index === 0 ? "Registered" : "Amended", authorship)}</p>
        {authorship.reason && <p>“{authorship.reason}”</p>}
        {changes.map((change) => (
          <p key={change} className="muted">
            {change}
          </p>
        ))}
      </div>
      <p>{protocol.headline}</p>
      <div>
        {figure && (
          <RowsUnder filter={protocol.filter}>
            <Figure variant="small" figure={figure} />
          </RowsUnder>
        )}
      </div>
    </li>
  );
}
