import { useState } from "react";

import { call } from "../backend/call";
import { commands, type Gap, type Readiness } from "../bindings";
import { Option } from "../controls/Option";
import { Prose } from "../plans/fields";
import { acceptanceOf } from "./Gaps";
import { RecordDialog } from "./RecordDialog";
import { subjectInWords } from "./subject";

const MEANINGS: Record<Gap, string> = {
  overdue: "Still open, though later questions have settled.",
  voided: "Made void in the same table that gave the forecast.",
  split: "Lost on prices that jumped as at a split. Waiting to settle asks whether they did.",
  tied: "Called a tie in the same table that gave the forecast, with no move to show it.",
  undated: "Still open, with no due time to say whether they should be.",
  abstained: "Not recorded before the deadline, and not explained by a declared threshold.",
  unresolved: "Due, and still without a pass or a fail.",
  left_out: "The version before was given these, and this one has no result for them.",
};

type Props = { readiness: Readiness; dataset: string; onClose: () => void };

export function AcceptGapsDialog({ readiness, dataset, onClose }: Props) {
  // The view behind follows the record. Only what the person read may be accepted.
  const [{ system, gaps, checkpoint }] = useState(readiness);
  const lines = gaps.filter((line) => line.dataset === dataset);
  const open = lines.filter(({ accepted }) => accepted === null).map(({ gap }) => gap);
  const [ticked, setTicked] = useState(open.length === 1 ? open : []);
  const [reason, setReason] = useState("");

  const submit = () => {
    if (ticked.length === 0) return { need: "Tick those that you accept." };
    if (reason.trim() === "") return { need: "Give a reason." };
    return () => call(commands.acceptGaps({ system, dataset, gaps: ticked, reason: reason.trim(), checkpoint }));
  };

  return (
    <RecordDialog
      name="gaps"
      title={`Accept gaps in the record of ${subjectInWords({ system, dataset })}`}
      subtitle="A gap could hide a wrong result, so it counts until a person accepts it."
      action="Accept"
      submit={submit()}
      onClose={onClose}
    >
      <div className="answers" role="group" aria-label="Gaps">
        {lines.map((line) => (
          <Option
            key={line.gap}
            type="checkbox"
            name="gaps"
            testId={`gaps-${line.gap}`}
            checked={line.accepted !== null || ticked.includes(line.gap)}
            disabled={line.accepted !== null}
            onChange={(isOn) => setTicked(isOn ? [...ticked, line.gap] : ticked.filter((gap) => gap !== line.gap))}
          >
            <span>
              {line.text}
              <span className="muted small answer-note">{acceptanceOf(line) ?? MEANINGS[line.gap]}</span>
            </span>
          </Option>
        ))}
      </div>
      <Prose label="Why do they hide nothing?" testId="gaps-reason" first value={reason} onEdit={setReason} />
      <p className="muted small">Your name and reason go on the record. If a gap grows, it counts again.</p>
    </RecordDialog>
  );
}
