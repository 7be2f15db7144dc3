import "./claim.css";

import { useState } from "react";

import type { Baseline, Claim as ClaimData, Difference, Figure, Finding } from "../bindings";
import { Icon } from "../controls/Icon";
import { capitalised, counted, spaced } from "../controls/words";
import { StartStudy } from "../studies/StartStudy";
import { SupportsBadge } from "./Badges";
import { hasRows } from "./basis";
import { CopySentence } from "./CopySentence";

/** `spelledOut` is for systems side by side, where a bare "Better" would seem to rank them. */
export function FindingLabel({ finding, spelledOut = false }: { finding: Finding; spelledOut?: boolean }) {
  return (
    <span className="finding" data-finding={finding}>
      <Icon name={finding} />
      {capitalised(spaced(finding))}
      {spelledOut && (finding === "better" || finding === "worse") && " than baseline"}
    </span>
  );
}

export function Claim({ figure }: { figure: Figure }) {
  const { claim, standing } = figure;
  // A reported figure's limits hold its publisher's notes, which may run to paragraphs.
  const noted = !hasRows(figure);
  const [asked, setAsked] = useState(false);
  return (
    <div className="claim">
      <p>
        <FindingLabel finding={claim.finding} /> {claim.text}{" "}
        {claim.next && (
          <button className="link" aria-expanded={asked} onClick={() => setAsked(!asked)}>
            What would it take?
          </button>
        )}
      </p>
      {asked && claim.next && <p className="claim-next">{claim.next}</p>}
      <Comparisons claim={claim} />
      {noted && <Notes notes={claim.limits} />}
      <Folded limits={noted ? [] : claim.limits} claim={claim} />
      {claim.supports && (
        <p>
          <SupportsBadge supports={claim.supports} />
        </p>
      )}
      <div className="claim-actions">
        {hasRows(figure) && standing === "exploratory" && <StartStudy figure={figure} />}
        <CopySentence figure={figure} />
      </div>
    </div>
  );
}

function Folded({ limits, claim: { others, free_rule } }: { limits: string[]; claim: ClaimData }) {
  const baselines = others.length + (free_rule ? 1 : 0);
  const counts = [
    limits.length > 0 && counted(limits.length, "limit"),
    baselines > 0 && counted(baselines, "other baseline"),
  ];
  const label = counts.filter(Boolean).join(" and ");
  return (
    label && (
      <details className="folded">
        <summary data-testid="limits">{label}</summary>
        <ul className="comparisons" aria-label="Other baselines">
          {others.map((other) => (
            <Against key={other.baseline.name} words="Against" {...other} />
          ))}
          {free_rule && <Against words="Need not beat" testId="free-rule" {...free_rule} />}
        </ul>
        <ul className="limits" aria-label="Limits">
          {limits.map((limit) => (
            <li key={limit}>{limit}</li>
          ))}
        </ul>
      </details>
    )
  );
}

const FIRST_NOTES = 2;

function Notes({ notes }: { notes: string[] }) {
  const [all, setAll] = useState(false);
  const isCut = notes.length > FIRST_NOTES;
  return (
    <ul className="notes" aria-label="Notes and limits" data-testid="notes">
      {(all ? notes : notes.slice(0, FIRST_NOTES)).map((note, index) => (
        <li key={index}>{note}</li>
      ))}
      {isCut && (
        <li>
          <button className="link" data-testid="notes-more" aria-expanded={all} onClick={() => setAll(!all)}>
            {all ? "Fewer notes" : counted(notes.length - FIRST_NOTES, "more note")}
          </button>
        </li>
      )}
    </ul>
  );
}

/** Where a claim's text is not shown, a difference would seem to contradict its finding without this. */
export function VetoNote({ claim }: { claim: ClaimData }) {
  return (
    claim.veto && (
      <p className="small" data-testid="veto">
        {claim.text}
      </p>
    )
  );
}

/** The strongest baseline, and the paired difference from it. */
export function Comparisons({ claim: { baseline, difference } }: { claim: ClaimData }) {
  return (
    baseline && (
      <ul className="comparisons" aria-label="Baseline">
        <Against words="Against" baseline={baseline} difference={difference} />
      </ul>
    )
  );
}

type AgainstProps = { words: string; baseline: Baseline; difference: Difference | null; testId?: string };

function Against({ words, baseline, difference, testId }: AgainstProps) {
  return (
    <li data-testid={testId}>
      <span>
        {words} {baseline.name} <b>{baseline.text}</b>
      </span>{" "}
      {difference && (
        <span>
          Difference <b>{difference.text}</b>
        </span>
      )}
    </li>
  );
}
