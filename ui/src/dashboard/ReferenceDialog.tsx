import { useState } from "react";

import { call } from "../backend/call";
import { commands, type Leader } from "../bindings";
import { Choice, Prose } from "../plans/fields";
import { RecordDialog } from "../readiness/RecordDialog";

export function ReferenceDialog({ leaders, onClose }: { leaders: Leader[]; onClose: () => void }) {
  const [system, setSystem] = useState("");
  const [reason, setReason] = useState("");
  const dataset = leaders[0]?.dataset ?? "";
  const declare = () =>
    call(
      commands.declare({ system, dataset, evidence: null, was: null, knowledge_cutoff: null, reference: true, reason }),
    );
  const need = system === "" ? "Choose a system." : reason.trim() === "" && "Give a reason.";
  return (
    <RecordDialog
      name="reference"
      title="Name a reference"
      subtitle={`The other systems in ${dataset} are then held against it, in every view, study and policy.`}
      action="Name it"
      submit={need ? { need } : declare}
      onClose={onClose}
    >
      <Choice
        label="The market, or the consensus"
        testId="reference-system"
        value={system}
        options={leaders.map((leader) => leader.system)}
        onChoose={setSystem}
      />
      <Prose label="Why this one?" testId="reference-reason" value={reason} onEdit={setReason} />
    </RecordDialog>
  );
}
