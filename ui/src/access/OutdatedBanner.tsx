import { useMutation } from "@tanstack/react-query";

import { call } from "../backend/call";
import { refreshStatus } from "../backend/status";
import { commands } from "../bindings";
import { Icon } from "../controls/Icon";
import { announce, announceFailure } from "../controls/toasts";

/** For a team store in an earlier format. Its owner is always a writer, and the database refuses any other. */
export function OutdatedBanner({ isWriter }: { isWriter: boolean }) {
  const upgrade = useMutation({
    mutationFn: () => call(commands.upgradeTeam()),
    onSuccess: async (said) => {
      await refreshStatus();
      announce(said);
    },
    onError: announceFailure,
  });
  return (
    <div className="banner" role="status" data-testid="outdated-banner" data-tone="amber">
      <Icon name="warning" />
      <p>
        <b>This team store can only be read until its owner upgrades it.</b> Earlier releases of Backsight will then no
        longer open it.
      </p>
      {isWriter && (
        <button
          className="button"
          data-testid="upgrade-team"
          disabled={upgrade.isPending}
          onClick={() => upgrade.mutate()}
        >
          Upgrade
        </button>
      )}
    </div>
  );
}
