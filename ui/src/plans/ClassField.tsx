import type { EvidenceClass } from "../bindings";
import { capitalised } from "../controls/words";
import { EVIDENCE_MEANINGS } from "../figure/Badges";
import { STATED_CLASSES } from "./draft";
import { Choice } from "./fields";

/** An evidence class and its words, for a list of options. */
export function classOption(evidence: EvidenceClass): [EvidenceClass, string] {
  return [evidence, `${capitalised(evidence)}: ${EVIDENCE_MEANINGS[evidence]}`];
}

type Props = { label: string; testId: string; value: EvidenceClass | ""; onChoose: (evidence: EvidenceClass) => void };

export function ClassField(props: Props) {
  return <Choice options={STATED_CLASSES.map(classOption)} {...props} />;
}
