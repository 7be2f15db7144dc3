import type { CheckKind, EvidenceClass, Figure, Maturity, Standing, Timing } from "../bindings";
import { capitalised } from "../controls/words";
import { hasRows } from "./basis";
import { isTimed } from "./timed";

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

const TIMING_NAMES: Record<Timing, string> = {
  untimed: "Untimed",
  declared: "Timed by the file",
  witnessed: "Recorded in time",
};

const STANDING_MEANINGS: Record<Standing, string> = {
  exploratory: "Not promised beforehand in a study, so it supports no promotion",
  registered: "The primary metric of a study that was registered beforehand",
};

export const KINDS: Record<CheckKind, { label: string; meaning: string }> = {
  deterministic: { label: "Deterministic", meaning: "Software that gives the same result every time" },
  model_dependent: { label: "Model-dependent", meaning: "What a model chose to do" },
  presentation: { label: "Presentation", meaning: "How an answer reads" },
};

const MATURITY_MEANINGS: Record<Maturity, string> = {
  gate: "It decides whether a run passes",
  diagnostic: "It is shown, but decides no run",
  experimental: "It is not yet trusted, and decides no run",
};

export function KindBadge({ kind }: { kind: CheckKind }) {
  return (
    <span className="badge" data-testid="kind" title={KINDS[kind].meaning}>
      {KINDS[kind].label}
    </span>
  );
}

export function MaturityBadge({ maturity }: { maturity: Maturity }) {
  return (
    <span className="badge" data-tone={maturity === "gate" ? "blue" : undefined} title={MATURITY_MEANINGS[maturity]}>
      {capitalised(maturity)}
    </span>
  );
}

function ReportedBadge({ brief = false }: { brief?: boolean }) {
  return (
    <span
      className="badge"
      data-tone={brief ? "amber-quiet" : "amber"}
      data-testid="reported"
      title="Published without its rows, so it is not recomputed"
    >
      {brief ? "Reported" : "Reported, not recomputed"}
    </span>
  );
}

export function EvidenceBadge({ evidence }: { evidence: EvidenceClass }) {
  return (
    <span className="badge" title={`Evidence class: ${EVIDENCE_MEANINGS[evidence]}`}>
      {evidence === "unstated" ? "Unstated origin" : capitalised(evidence)}
    </span>
  );
}

export function TimingBadge({ timing }: { timing: Timing }) {
  return (
    <span
      className="badge"
      data-testid="timing"
      data-tone={timing === "untimed" ? "amber" : undefined}
      title={TIMING_MEANINGS[timing]}
    >
      {TIMING_NAMES[timing]}
    </span>
  );
}

export function StandingBadge({ standing }: { standing: Standing }) {
  return (
    <span
      className="badge"
      data-testid="standing"
      data-tone={standing === "registered" ? "blue" : undefined}
      title={STANDING_MEANINGS[standing]}
    >
      {capitalised(standing)}
    </span>
  );
}

export function SupportsBadge({ supports }: { supports: EvidenceClass | null }) {
  return supports ? (
    <span
      className="badge"
      data-tone="solid"
      data-testid="supports"
      title={`No further than ${supports}: ${EVIDENCE_MEANINGS[supports]}`}
    >
      Supports {supports}
    </span>
  ) : (
    <span className="badge" data-testid="supports">
      Supports no promotion
    </span>
  );
}

/** The least that stands beside any figure. */
export function Provenance({ figure }: { figure: Figure }) {
  return (
    <span className="badges">
      {!hasRows(figure) && <ReportedBadge brief />}
      <EvidenceBadge evidence={figure.evidence_class} />
      {figure.standing === "registered" && <StandingBadge standing={figure.standing} />}
    </span>
  );
}

export function Badges({ figure }: { figure: Figure }) {
  const { timing, standing } = figure;
  return (
    <span className="badges">
      {!hasRows(figure) && <ReportedBadge />}
      {figure.kind && <KindBadge kind={figure.kind} />}
      <EvidenceBadge evidence={figure.evidence_class} />
      {isTimed(figure) && <TimingBadge timing={timing} />}
      {hasRows(figure) && <StandingBadge standing={standing} />}
    </span>
  );
}
