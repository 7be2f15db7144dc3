import type { Figure as FigureData, FunnelStage } from "../bindings";
import { capitalised } from "../controls/words";
import { EvidenceBadge } from "../figure/Badges";
import { BreakdownBar, Counts } from "../figure/Breakdown";
import { Figure } from "../figure/Figure";

type Props = { stages: FunnelStage[]; baseline: string; candidate: string };

export function Funnel({ stages, baseline, candidate }: Props) {
  return (
    <section data-testid="funnel">
      <h3>From mandate to reconciliation</h3>
      <p className="muted small">
        Each stage counts the runs that got through, of those that reached it. Each bar spans all of that side’s runs.
      </p>
      <table className="table funnel">
        <thead>
          <tr>
            <th>Stage</th>
            <th>Baseline, {baseline}</th>
            <th>Candidate, {candidate}</th>
            <th className="numeric">Evidence</th>
          </tr>
        </thead>
        <tbody>
          {stages.map((stage) => (
            <tr key={stage.stage} data-testid="funnel-stage" data-stage={stage.stage}>
              <th scope="row">
                {capitalised(stage.stage)}
                {!stage.required && <p className="muted small">Not required</p>}
              </th>
              <Side figure={stage.baseline} />
              <Side figure={stage.candidate} />
              <td className="numeric">
                {stage.evidence ? (
                  <EvidenceBadge evidence={stage.evidence} />
                ) : (
                  <span className="badge" data-tone={stage.required ? "amber" : undefined}>
                    Not shown
                  </span>
                )}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}

function Side({ figure }: { figure: FigureData }) {
  return (
    <td>
      <div className="funnel-side">
        <Figure variant="cell" figure={figure} />
        <BreakdownBar figure={figure} />
        <div className="funnel-counts">
          <Counts figure={figure} sort="non_pass" keyed />
          <Counts figure={figure} sort="excluded" keyed />
        </div>
      </div>
    </td>
  );
}
