import "./drop.css";

import { useMutation } from "@tanstack/react-query";
import { listen, TauriEvent } from "@tauri-apps/api/event";
import { useEffect, useEffectEvent, useState } from "react";

import { call } from "../backend/call";
import { refreshStatus } from "../backend/status";
import { commands, type Inspection } from "../bindings";
import { Icon, type IconName } from "../controls/Icon";
import { announceFailure } from "../controls/toasts";
import { counted } from "../controls/words";
import { dropped, nameOf, type Dropped, type Setting } from "./dropped";

type Dragged = { paths: string[] };

function describe(drop: Dropped): { icon: IconName; title: string; detail: string } {
  switch (drop.act) {
    case "refuse":
      return { icon: "info", title: "This cannot be taken now", detail: drop.why };
    case "open":
      return { icon: "record", title: "Drop to open this store", detail: nameOf([drop.path]) };
    case "import": {
      const others = drop.paths.length > 1 ? ` and ${counted(drop.paths.length - 1, "other")}` : "";
      return { icon: "forecasts", title: "Drop to import", detail: nameOf(drop.paths) + others };
    }
  }
}

/** Takes files dropped anywhere on the window, and says beforehand what would become of them. */
export function Drop({ readOnly, occupied, onInspected }: Setting & { onInspected: (inspection: Inspection) => void }) {
  const [hovering, setHovering] = useState<string[]>([]);
  const take = useMutation({
    mutationFn: async (drop: Dropped) => {
      if (drop.act === "refuse") announceFailure(drop.why);
      else if (drop.act === "open") await call(commands.openStoreAt(drop.path)).finally(() => void refreshStatus());
      else onInspected(await call(commands.inspect(drop.paths)));
    },
    onError: announceFailure,
  });
  const setting = { readOnly, occupied: occupied || take.isPending };

  const onDrop = useEffectEvent((paths: string[]) => {
    setHovering([]);
    const drop = dropped(paths, setting);
    if (drop && !take.isPending) take.mutate(drop);
  });
  useEffect(() => {
    const listening = [
      listen<Dragged>(TauriEvent.DRAG_ENTER, ({ payload }) => setHovering(payload.paths)),
      listen(TauriEvent.DRAG_LEAVE, () => setHovering([])),
      listen<Dragged>(TauriEvent.DRAG_DROP, ({ payload }) => onDrop(payload.paths)),
      // A store that was opened from Finder.
      listen<string>("opened", ({ payload }) => onDrop([payload])),
    ];
    return () => listening.forEach((one) => void one.then((stop) => stop()));
  }, []);

  const drop = take.isPending && take.variables.act !== "refuse" ? take.variables : dropped(hovering, setting);
  if (!drop) return null;
  const { icon, title, detail } = describe(drop);
  const isReading = take.isPending && drop.act !== "refuse";

  return (
    <div className="drop" data-testid="drop" data-act={drop.act} role="status" aria-busy={take.isPending || undefined}>
      <div className="drop-card">
        <Icon name={icon} />
        <h2>{isReading ? "Reading…" : title}</h2>
        <p>{detail}</p>
        {drop.act === "import" && <p className="muted small">You see how it is read before anything is stored.</p>}
      </div>
    </div>
  );
}
