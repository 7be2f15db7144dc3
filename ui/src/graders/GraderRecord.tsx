import type { Grader } from "../bindings";
import { Icon } from "../controls/Icon";
import { counted } from "../controls/words";
import { AgreementCard } from "./AgreementCard";
import { Controls } from "./Controls";
import { Disagreements } from "./Disagreements";
import { TrustBadge } from "./TrustBadge";

/** One version of one grader: what it has earned, and the evidence for that. */
export function GraderRecord({ grader, onReview }: { grader: Grader; onReview: () => void }) {
  const { check, dataset, trust, question, claim, wants, agreement, disagreements } = grader;
  const about = [
    [grader.grader, grader.version].filter(Boolean).join(" "),
    !grader.latest && "an earlier version",
    dataset,
    counted(grader.verdicts, "verdict"),
  ];
  return (
    <div className="stack">
      <section className="card grader-claim">
        <header className="cluster">
          <h2>{check}</h2>
          <TrustBadge trust={trust} testId="grader-trust" />
          <span className="muted small card-action">{about.filter(Boolean).join(" · ")}</span>
        </header>
        {question && <p className="muted">{question}</p>}
        <p data-testid="grader-claim">{claim}</p>
        {wants.length > 0 && (
          <ul data-testid="grader-wants" aria-label="What stands between it and being trusted">
            {wants.map((want) => (
              <li key={want} className="notice">
                <Icon name="warning" /> {want}
              </li>
            ))}
          </ul>
        )}
      </section>
      {(trust !== "code" || agreement.n + agreement.unpaired + grader.waiting > 0) && (
        <AgreementCard grader={grader} onReview={onReview} />
      )}
      <Controls controls={grader.controls} tallies={grader.tallies} />
      {disagreements.length > 0 && <Disagreements disagreements={disagreements} />}
    </div>
  );
}
