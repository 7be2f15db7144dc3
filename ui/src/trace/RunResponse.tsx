import type { Abstention, Citation, RunDetail } from "../bindings";
import { LongText } from "./LongText";
import { Paged } from "./Paged";

type Props = { run: Pick<RunDetail, "response" | "abstention" | "transcript"> };

/** What came back. An abstention is a decision with grounds, and never looks like silence. */
export function RunResponse({ run: { response, abstention, transcript } }: Props) {
  return (
    <>
      {(abstention !== null || response === "abstained") && <Abstained abstention={abstention} />}
      {response === "no_output" && (
        <section className="run-response" data-testid="run-no-output" data-response="no_output">
          <h3>No output</h3>
          <p className="muted">Nothing came back: neither an answer nor a decision not to answer.</p>
        </section>
      )}
      {transcript?.answer && (
        <section className="run-section" data-testid="run-answer">
          <h3>Answer</h3>
          <LongText text={transcript.answer} />
        </section>
      )}
      {transcript?.output && (
        <section className="run-section" data-testid="run-output">
          <h3>Structured result</h3>
          <LongText text={transcript.output} code />
        </section>
      )}
      {transcript && transcript.citations.length > 0 && (
        <Paged noun="citations" title="Citations" items={transcript.citations}>
          {(citation, index) => <Cited key={index} citation={citation} />}
        </Paged>
      )}
    </>
  );
}

function Abstained({ abstention }: { abstention: Abstention | null }) {
  const grounds = [
    { name: "Reason", text: abstention?.reason },
    { name: "What it saw", text: abstention?.state },
    { name: "The policy said", text: abstention?.policy },
  ];
  return (
    <section className="run-response" data-testid="run-abstention" data-response="abstained">
      <h3>It decided not to answer</h3>
      <dl className="fields">
        {grounds.map(({ name, text }) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{text ? <LongText text={text} /> : <span className="muted">not recorded</span>}</dd>
          </div>
        ))}
      </dl>
    </section>
  );
}

function Cited({ citation: { document, revision, quote, claim } }: { citation: Citation }) {
  return (
    <li data-testid="run-citation">
      <p>
        <span className="strong">{document}</span> {revision && <span className="muted">revision {revision}</span>}
      </p>
      {quote && (
        <blockquote>
          <LongText text={quote} />
        </blockquote>
      )}
      {claim && (
        <div className="muted small">
          <LongText text={`Cited for: ${claim}`} />
        </div>
      )}
    </li>
  );
}
