import type { ReactNode } from "react";

import type { Readiness } from "../bindings";
import { Icon, type IconName } from "../controls/Icon";
import { capitalised } from "../controls/words";
import { lookOf, type Look } from "./wording";

const LOOKS: Record<Look, { icon: IconName; cause: string }> = {
  ship: { icon: "check", cause: "The policy is met" },
  failed: { icon: "close", cause: "Something failed" },
  lacking: { icon: "unknown", cause: "Evidence is lacking" },
};

export function Recommendation({ readiness, children }: { readiness: Readiness; children: ReactNode }) {
  const { recommendation, lacks_evidence, headline, detail } = readiness;
  const look = lookOf(readiness);
  return (
    <section
      className="recommendation"
      aria-live="polite"
      data-look={look}
      data-testid="recommendation"
      data-system={readiness.system}
      data-recommendation={recommendation}
      data-lacks-evidence={lacks_evidence}
    >
      <div className="recommendation-word">
        <Icon name={LOOKS[look].icon} />
        <p>
          <b>{capitalised(recommendation)}</b> {LOOKS[look].cause}
        </p>
      </div>
      <div className="page-head">
        <h1 data-testid="headline">{headline}</h1>
        <p className="muted">{detail}</p>
      </div>
      {children}
    </section>
  );
}
