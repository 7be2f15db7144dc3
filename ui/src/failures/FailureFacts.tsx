import type { FailureResult, GuardRuns } from "../bindings";
import { Provenance } from "../figure/Badges";
import { Figure } from "../figure/Figure";
import { Fact } from "../plans/Fact";
import { History } from "../plans/History";
import { Glyph } from "../runs/Glyph";
import { lookOf, statusLabel } from "../runs/status";

/** The runs that a failure's state rests on. */
export function FailureFacts({ result }: { result: FailureResult }) {
  const { failure, guard, held_out_figure: heldOut } = result;
  return (
    <dl className="plan-facts">
      <Fact name="Behaviour">{result.behaviour ?? <span className="muted">None named</span>}</Fact>
      <Fact name="Guarding case">
        {failure.guard ?? <span className="muted">None yet</span>}
        {failure.suite && <span className="muted"> in {failure.suite}</span>}
        {guard.length > 0 && (
          <ol className="guard-runs" aria-label="Its runs by version, oldest first">
            {guard.map((runs) => (
              <Version key={runs.system} runs={runs} isFix={runs.system === result.fixed_in} />
            ))}
          </ol>
        )}
      </Fact>
      {result.held_out && (
        <Fact name="Held out" testId="failure-held-out">
          {result.held_out}
          {heldOut && (
            <div className="failure-figure">
              <Figure variant="cell" figure={heldOut} subject="Held out" />
              <Provenance figure={heldOut} />
            </div>
          )}
        </Fact>
      )}
      <Fact name="History">
        <History first="Filed" history={result.history} />
      </Fact>
    </dl>
  );
}

function Version({ runs: { system, status, figure }, isFix }: { runs: GuardRuns; isFix: boolean }) {
  return (
    <li data-testid="guard-runs" data-status={status} data-fix={isFix}>
      <p className="cluster">
        <Glyph look={lookOf(status)} />
        <span className="strong">{system}</span>
        <span className="muted small">
          {statusLabel(status)}
          {isFix && ", the fix"}
        </span>
      </p>
      <div className="failure-figure">
        <Figure variant="cell" figure={figure} />
        <Provenance figure={figure} />
      </div>
    </li>
  );
}
