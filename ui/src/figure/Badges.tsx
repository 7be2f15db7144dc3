import type { EvidenceClass, Figure, Metric, Standing, Timing } from "../bindings";
import { capitalised } from "../controls/words";

/** Weakest first. */
export const EVIDENCE_MEANINGS: Record<EvidenceClass, string> = {
  unstated: "nobody has said how these were made",
  synthetic: "made up, by a generator or by hand",
  fixture: "run on fixed test inputs",
  replay: "run afterwards, on past events",
  paper: "made in real time, with nothing at stake",
  shadow: "made beside real use, but not acted on",
  live: "made in real use, and acted on",
};

const TIMING_MEANINGS: Record<Timing, string> = {
  untimed: "Nothing shows that the forecasts came before their outcomes",
  declared: "The file’s own times put the forecasts before their outcomes",
  witnessed: "The forecasts were in the record before their outcomes",
};

const STANDING_MEANINGS: Record<Standing, string> = {
  exploratory: "Not promised beforehand in a study, so it supports no promotion",
};

/** Runs have no outcome to come before, so their timing says nothing. */
const RUN_METRICS: Metric[] = ["plan_inclusion", "top1", "top3", "stand_in"];

export function EvidenceBadge({ evidence }: { evidence: EvidenceClass }) {
  return (
    <span className="badge" title={`Evidence class: ${EVIDENCE_MEANINGS[evidence]}`}>
      {capitalised(evidence)}
    </span>
  );
}

export function Badges({ figure }: { figure: Figure }) {
  const { timing, standing } = figure;
  return (
    <span className="badges">
      <EvidenceBadge evidence={figure.evidence_class} />
      {!RUN_METRICS.includes(figure.metric) && (
        <span className="badge" data-tone={timing === "untimed" ? "amber" : undefined} title={TIMING_MEANINGS[timing]}>
          {capitalised(timing)}
        </span>
      )}
      <span className="badge" title={STANDING_MEANINGS[standing]}>
        {capitalised(standing)}
      </span>
    </span>
  );
}
