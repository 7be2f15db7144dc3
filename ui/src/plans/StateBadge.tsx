import "./plans.css";

import type { Fulfilment } from "../bindings";
import { Icon, type IconName } from "../controls/Icon";
import { capitalised } from "../controls/words";

const LOOKS: Record<Fulfilment, { icon: IconName; tone?: string }> = {
  met: { icon: "better", tone: "blue" },
  failed: { icon: "worse", tone: "amber" },
  unproven: { icon: "not_established" },
};

export function StateBadge({ state }: { state: Fulfilment }) {
  const { icon, tone } = LOOKS[state];
  return (
    <span className="badge marked" data-tone={tone} data-testid="state" data-state={state}>
      <Icon name={icon} />
      {capitalised(state)}
    </span>
  );
}
