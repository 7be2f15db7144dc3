import type { CheckReport, CheckResult } from "../bindings";
import { Icon } from "../controls/Icon";
import { grouped, spaced } from "../controls/words";
import { Glyph } from "../runs/Glyph";
import { lookOf } from "../runs/status";

const RESULTS: CheckResult[] = ["pass", "fail", "unproven", "unresolved", "not_applicable"];

type Props = { summary: string[]; verdicts?: CheckReport["verdicts"]; whole: boolean };

/** What a run or a check came to. Its icon is never a tick, since finishing is not passing. */
export function Outcome({ summary: [first, ...rest], verdicts = {}, whole }: Props) {
  const reached = RESULTS.filter((result) => verdicts[result]);
  return (
    <div className="notice" role="status">
      <Icon name={whole ? "info" : "warning"} />
      <div className="outcome">
        <p className="strong">{first}</p>
        {rest.map((sentence, index) => (
          <p key={index}>{sentence}</p>
        ))}
        {reached.length > 0 && (
          <ul className="outcome-verdicts" aria-label="Verdicts">
            {reached.map((result) => (
              <li key={result} className="cluster">
                <Glyph look={lookOf(result)} /> <b>{grouped(verdicts[result] ?? 0)}</b>
                <span className="muted">{spaced(result)}</span>
              </li>
            ))}
          </ul>
        )}
      </div>
    </div>
  );
}
