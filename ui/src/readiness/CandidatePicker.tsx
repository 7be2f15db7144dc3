import type { Candidate } from "../bindings";
import { Select } from "../controls/Select";
import { byPolicy, marksOf } from "./wording";

type Props = { candidates: Candidate[]; system: string; onChoose: (system: string) => void };

export function CandidatePicker({ candidates, system, onChoose }: Props) {
  return (
    <label className="cluster candidate">
      <span className="muted">Candidate</span>
      <Select data-testid="candidate" value={system} onChoose={onChoose}>
        {byPolicy(candidates).map(([policy, governed]) => (
          <optgroup key={policy ?? ""} label={policy === null ? "Under the default policy" : `Under ${policy}`}>
            {governed.map((candidate) => (
              <option key={candidate.system} value={candidate.system}>
                {[candidate.system, ...marksOf(candidate)].join(" · ")}
              </option>
            ))}
          </optgroup>
        ))}
      </Select>
    </label>
  );
}
