import { useState } from "react";

import type { Judge, VerdictLine } from "../bindings";
import { KindBadge } from "../figure/Badges";
import { Glyph } from "../runs/Glyph";
import { lookOf, statusLabel } from "../runs/status";
import { LongText } from "./LongText";
import { Paged } from "./Paged";

const JUDGES: Record<Judge, string> = { code: "by code", model: "by a model", person: "by a person" };

export function Verdicts({ verdicts }: { verdicts: VerdictLine[] }) {
  const [passesOpen, setPassesOpen] = useState(false);
  if (verdicts.length === 0) return <p className="muted">No verdict was recorded.</p>;
  const mixedKinds = new Set(verdicts.map(({ kind }) => kind)).size > 1;
  const tools = verdicts.some(({ verdict, evidence }) => verdict === "pass" && evidence) && (
    <button
      className="link small"
      data-testid="run-passes"
      aria-expanded={passesOpen}
      onClick={() => setPassesOpen(!passesOpen)}
    >
      {passesOpen ? "Hide" : "Show"} the evidence for passes
    </button>
  );
  return (
    <Paged noun="verdicts" title="Verdicts" items={verdicts} tools={tools}>
      {(line, index) => (
        <Verdict key={index} line={line} mixedKinds={mixedKinds} brief={line.verdict === "pass" && !passesOpen} />
      )}
    </Paged>
  );
}

function Verdict({ line, mixedKinds, brief }: { line: VerdictLine; mixedKinds: boolean; brief: boolean }) {
  const { check, verdict, score, evidence, by, grader, serious, aside } = line;
  const giver = [by && JUDGES[by], grader].filter(Boolean).join(" · ");
  const result = [verdict && statusLabel(verdict, serious), score !== null && `score ${score}`].filter(Boolean);
  return (
    <li data-testid="run-verdict" data-verdict={verdict} data-aside={aside !== null}>
      <Glyph look={verdict ? lookOf(verdict, serious) : "not_counted"} />
      <div>
        <p className="verdict-head">
          <span className="verdict-check">{check}</span>
          <span className="verdict-result small">{result.join(" · ")}</span>
          {mixedKinds && <KindBadge kind={line.kind} />}
          <span className="verdict-giver muted small">{giver}</span>
        </p>
        {aside && <p className="muted small">{aside}</p>}
        {evidence && !brief && <LongText text={evidence} />}
      </div>
    </li>
  );
}
