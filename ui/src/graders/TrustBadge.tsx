import type { Trust } from "../bindings";
import { capitalised } from "../controls/words";

const TONES: Record<Trust, string | undefined> = { advisory: "amber", trusted: "blue", code: undefined };

export function TrustBadge({ trust, quiet = false, testId }: { trust: Trust; quiet?: boolean; testId?: string }) {
  return (
    <span className="badge" data-tone={quiet ? undefined : TONES[trust]} data-testid={testId}>
      {capitalised(trust)}
    </span>
  );
}
