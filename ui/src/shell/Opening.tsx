import type { ProgressInfo } from "../bindings";
import { Icon } from "../controls/Icon";
import { Progress } from "../controls/Progress";

export function Opening({ progress }: { progress: ProgressInfo }) {
  return (
    <div className="empty opening" data-testid="opening">
      <Icon name="sight" />
      <h1>Opening the store</h1>
      <Progress progress={progress} />
    </div>
  );
}
