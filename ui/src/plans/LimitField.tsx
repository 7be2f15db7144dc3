import type { EvidenceClass } from "../bindings";
import { ClassField } from "./ClassField";

type Props = { testId: string; value: EvidenceClass; onChoose: (limit: EvidenceClass) => void };

export function LimitField(props: Props) {
  return <ClassField label="It may support at most" {...props} />;
}
