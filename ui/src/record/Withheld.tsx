import type { WithholdingPlan } from "../bindings";
import { Icon } from "../controls/Icon";
import { counted, listed } from "../controls/words";

type Props = { plan: WithholdingPlan; unsettle: boolean; onUnsettle: (unsettle: boolean) => void };

/** Whom a withholding affects, shown before it is made. */
export function Withheld({ plan: { clients, shared, unsettled }, unsettle, onUnsettle }: Props) {
  const forecasts = unsettled.map(({ client, forecasts }) => `${counted(forecasts, "forecast")} of ${client}’s`);
  return (
    <>
      <div className="notice" data-testid="withhold-clients">
        <Icon name="warning" />
        <div>
          <p className="strong">All that this batch gave to {listed(clients)} will be withheld, for good.</p>
          {shared && <p>Every client can still read its shared rows, as retracted.</p>}
        </div>
      </div>
      {unsettled.length > 0 && (
        <label className="misfiled">
          <input
            type="checkbox"
            data-testid="withhold-unsettle"
            checked={unsettle}
            onChange={(event) => onUnsettle(event.target.checked)}
          />
          Go on, though it unsettles {listed(forecasts)}
          <span className="muted small">
            This batch gave the outcome of forecasts that came in others. Settle those again afterwards.
          </span>
        </label>
      )}
    </>
  );
}
