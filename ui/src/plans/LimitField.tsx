import type { EvidenceClass } from "../bindings";
import { capitalised } from "../controls/words";
import { EVIDENCE_MEANINGS } from "../figure/Badges";
import { STATED_CLASSES } from "./draft";
import { Choice } from "./fields";

const OPTIONS = STATED_CLASSES.map((one) => [one, `${capitalised(one)}: ${EVIDENCE_MEANINGS[one]}`] as const);

type Props = { testId: string; value: EvidenceClass; onChoose: (limit: EvidenceClass) => void };

export function LimitField(props: Props) {
  return <Choice label="It may support at most" options={OPTIONS} {...props} />;
}
