import { useState } from "react";

import type { FailureResult } from "../bindings";
import { counted } from "../controls/words";
import { FailureCard } from "../failures/FailureCard";

/** More would push the recommendation out of the smallest window. */
const FIRST_FAILURES = 2;

export function OpenFailures({ failures }: { failures: FailureResult[] }) {
  const [all, setAll] = useState(false);
  if (failures.length === 0) return null;
  return (
    <section className="open-failures" data-testid="open-failures">
      <header className="cluster">
        <h2>{counted(failures.length, "open failure")}</h2>
        {failures.length > FIRST_FAILURES && (
          <button className="link" aria-expanded={all} onClick={() => setAll(!all)}>
            {all ? "Show fewer" : "Show all"}
          </button>
        )}
      </header>
      <div>
        {(all ? failures : failures.slice(0, FIRST_FAILURES)).map((result) => (
          <FailureCard key={result.failure.id} result={result} />
        ))}
      </div>
    </section>
  );
}
