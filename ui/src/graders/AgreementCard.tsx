import { useCanWrite } from "../backend/access";
import type { Agreement, Grader } from "../bindings";
import { counted, grouped } from "../controls/words";
import { EvidenceBadge } from "../figure/Badges";
import { CopyLink } from "../figure/CopySentence";
import { KappaScale } from "./KappaScale";

export function AgreementCard({ grader, onReview }: { grader: Grader; onReview: () => void }) {
  const canWrite = useCanWrite();
  const { agreement, waiting, trust } = grader;
  const { n, cases, unpaired, text, kappa, low, evidence_class, min_kappa, min_reviews } = agreement;
  const level = trust === "code" ? null : min_kappa;
  const notes = [
    level !== null &&
      `To be trusted, the low end of kappa’s 95% interval must reach ${level}, on at least ${counted(min_reviews, "answer")}.`,
    kappa !== null && low === null && "An interval needs five cases.",
    unpaired > 0 &&
      `Left out: ${counted(unpaired, "reviewed answer")} where one side gave no pass or fail, or people disagree.`,
  ].filter(Boolean);
  const name = [grader.grader, grader.version].filter(Boolean).join(" ") || "the grader";
  const sentence = [
    `Cohen’s kappa of ${name} with people, on ${grader.check}: ${text} over ${counted(n, "answer")} from ${counted(cases, "case")}.`,
    grader.claim,
    evidence_class && `Evidence: ${evidence_class}.`,
    ...notes,
  ].filter(Boolean);
  return (
    <section className="card" data-testid="agreement">
      <header className="card-head">
        <h2>Agreement with people</h2>
        {canWrite && waiting > 0 && (
          <button className="button primary card-action" data-testid="review-open" onClick={onReview}>
            Review {counted(waiting, "answer")}
          </button>
        )}
      </header>
      {n === 0 ? (
        <p className="muted">No answer has a pass or a fail from both this version and a person.</p>
      ) : (
        <div className="agreement">
          <Counts agreement={agreement} />
          <div>
            <p className="cluster">
              <span className="muted">Cohen’s kappa</span>
              {evidence_class && <EvidenceBadge evidence={evidence_class} />}
            </p>
            <p>
              <b className="kappa-text">{text}</b>{" "}
              <span className="kappa-counts muted small">
                {counted(n, "answer")}, {counted(cases, "case")}
              </span>
            </p>
            <KappaScale agreement={agreement} level={level} />
          </div>
        </div>
      )}
      {(notes.length > 0 || n > 0) && (
        <p className="card-note">
          {notes.join(" ")} {n > 0 && <CopyLink sentence={sentence.join(" ")} />}
        </p>
      )}
    </section>
  );
}

function Counts({ agreement }: { agreement: Agreement }) {
  const cell = (count: number, name: string, isWrong: boolean) => (
    <td data-tone={count === 0 ? undefined : isWrong ? "amber" : "blue"}>
      <b>{grouped(count)}</b> <span className="small">{name}</span>
    </td>
  );
  const { both_pass, both_fail, false_passes, false_failures } = agreement;
  return (
    <table className="confusion" aria-label="The grader’s verdicts against people’s">
      <thead>
        <tr>
          <td />
          <th scope="col">Person passed</th>
          <th scope="col">Person failed</th>
        </tr>
      </thead>
      <tbody>
        <tr>
          <th scope="row">Grader passed</th>
          {cell(both_pass, "agreed", false)}
          {cell(false_passes, false_passes === 1 ? "false pass" : "false passes", true)}
        </tr>
        <tr>
          <th scope="row">Grader failed</th>
          {cell(false_failures, false_failures === 1 ? "false failure" : "false failures", true)}
          {cell(both_fail, "agreed", false)}
        </tr>
      </tbody>
    </table>
  );
}
