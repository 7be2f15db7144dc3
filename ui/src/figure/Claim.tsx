import "./claim.css";

import { useState } from "react";

import type { Claim as ClaimData, Finding } from "../bindings";
import { Icon } from "../controls/Icon";
import { capitalised, spaced } from "../controls/words";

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

export function Claim({ claim }: { claim: ClaimData }) {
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
      <Comparisons claim={claim} all />
      {claim.limits.length > 0 && (
        <ul className="limits" aria-label="Limits">
          {claim.limits.map((limit) => (
            <li key={limit}>{limit}</li>
          ))}
        </ul>
      )}
    </div>
  );
}

/** The strongest baseline and the paired difference from it; with `all`, the weaker ones too. */
export function Comparisons({ claim, all = false }: { claim: ClaimData; all?: boolean }) {
  if (!claim.baseline) return null;
  const comparisons = [{ baseline: claim.baseline, difference: claim.difference }, ...(all ? claim.others : [])];
  return (
    <ul className="comparisons" aria-label="Baselines">
      {comparisons.map(({ baseline, difference }) => (
        <li key={baseline.name}>
          <span>
            Against {baseline.name} <b>{baseline.text}</b>
          </span>{" "}
          {difference && (
            <span>
              Difference <b>{difference.text}</b>
            </span>
          )}
        </li>
      ))}
    </ul>
  );
}
