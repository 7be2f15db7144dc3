import type { EvidenceClass } from "../bindings";
import { capitalised } from "../controls/words";
import { EVIDENCE_MEANINGS } from "../figure/Badges";
import { STATED_CLASSES } from "./draft";
import { Choice } from "./fields";

const OPTIONS = STATED_CLASSES.map((one) => [one, `${capitalised(one)}: ${EVIDENCE_MEANINGS[one]}`] as const);

type Props = { label: string; testId: string; value: EvidenceClass | ""; onChoose: (evidence: EvidenceClass) => void };

export function ClassField(props: Props) {
  return <Choice options={OPTIONS} {...props} />;
}
