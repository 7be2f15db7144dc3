import type { Filter, GateRequest, Readiness, VersionLine } from "../bindings";
import { FixedStudy } from "../studies/FixedStudy";
import { AcceptFallDialog } from "./AcceptFallDialog";
import { AcceptGapsDialog } from "./AcceptGapsDialog";
import { DecideDialog } from "./DecideDialog";
import { DeclareDialog } from "./DeclareDialog";
import { OrderDialog } from "./OrderDialog";
import { ReviewDialog } from "./ReviewDialog";
import type { Task } from "./task";

type Props = {
  task: Task;
  readiness: Readiness;
  request: GateRequest;
  versions: VersionLine[];
  onReview: (filter: Filter) => void;
  onImport: () => void;
  onClose: () => void;
};

/** The dialog of a task on one version. The policy's is apart, since it needs no version. */
export function TaskDialog({ task, readiness, request, versions, onReview, onImport, onClose }: Props) {
  const { system } = readiness;
  switch (task.name) {
    case "decide":
      return <DecideDialog readiness={readiness} request={request} onClose={onClose} />;
    case "declare":
      return <DeclareDialog subject={{ system, dataset: task.dataset }} asks={task.asks} onClose={onClose} />;
    case "gaps":
      return <AcceptGapsDialog readiness={readiness} dataset={task.dataset} onClose={onClose} />;
    case "fall":
      return <AcceptFallDialog subject={{ system, dataset: task.dataset }} onClose={onClose} />;
    case "order":
      return <OrderDialog versions={versions} onClose={onClose} />;
    case "study":
      return <FixedStudy figure={task.figure} filter={task.filter} onClose={onClose} />;
    case "review":
      return (
        <ReviewDialog
          subject={{ system, dataset: task.dataset }}
          onReview={onReview}
          onImport={onImport}
          onClose={onClose}
        />
      );
    case "policy":
    case "questions":
      return null;
  }
}
