import { useState } from "react";

import { call } from "../backend/call";
import { useReading, useStoreQuery } from "../backend/reading";
import { commands, type Attention } from "../bindings";
import { useAttention } from "../overview/useAttention";
import { Prose } from "../plans/fields";
import { RecordDialog } from "./RecordDialog";
import { subjectInWords, type Subject } from "./subject";

export function AcceptFallDialog({ subject, onClose }: { subject: Subject; onClose: () => void }) {
  const attention = useAttention(useReading().store);
  const checkpoint = useStoreQuery(["checkpoint"], () => call(commands.checkpoint()));
  // Only what the person read may be accepted, so the list does not follow the record.
  const [seen, setSeen] = useState<{ attention: Attention; checkpoint: string } | null>(null);
  if (!seen && attention.data && checkpoint.data && !attention.isPlaceholderData && !checkpoint.isPlaceholderData)
    setSeen({ attention: attention.data, checkpoint: checkpoint.data });
  const falls = seen?.attention.alerts.filter(
    ({ kind, system, dataset, accepted }) =>
      kind === "fell" && !accepted && system === subject.system && dataset === subject.dataset,
  );
  const [reason, setReason] = useState("");
  const accept = () =>
    call(commands.acceptFalls({ ...subject, reason: reason.trim(), checkpoint: seen?.checkpoint ?? null }));

  return (
    <RecordDialog
      name="fall"
      title={`Accept the fall of ${subjectInWords(subject)}`}
      subtitle="A fall holds a version, under every policy, until a person accepts it."
      action="Accept"
      loading={!seen}
      submit={reason.trim() === "" ? { need: "Give a reason." } : accept}
      onClose={onClose}
    >
      {falls?.map(({ text, detail }) => (
        <p key={text + detail}>
          {text}. <span className="muted">{detail}.</span>
        </p>
      ))}
      <Prose label="Why need it not hold a release?" testId="fall-reason" first value={reason} onEdit={setReason} />
      <p className="muted small">Your name and reason go on the record. If it falls further, it holds again.</p>
    </RecordDialog>
  );
}
