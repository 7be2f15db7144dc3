import type { FailureResult } from "../bindings";
import { useFew } from "../controls/useFew";
import { counted } from "../controls/words";
import { FailureCard } from "../failures/FailureCard";

/** More would push the recommendation out of the smallest window. */
const FIRST_FAILURES = 2;

export function OpenFailures({ failures }: { failures: FailureResult[] }) {
  const [shown, showAll] = useFew(failures, FIRST_FAILURES);
  if (failures.length === 0) return null;
  return (
    <section className="open-failures" data-testid="open-failures">
      <header className="cluster">
        <h2>{counted(failures.length, "open failure")}</h2>
        {showAll}
      </header>
      <div>
        {shown.map((result) => (
          <FailureCard key={result.failure.id} result={result} />
        ))}
      </div>
    </section>
  );
}
