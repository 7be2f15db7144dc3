import { useEffect, useState } from "react";

import type { StoreInfo } from "../bindings";
import { remember } from "../recent/memory";
import { NOWHERE, placeIn, type Place } from "./place";
import { back, forward, movedTo, startingAt } from "./trail";

export type Navigation = {
  place: Place;
  move: (change: Partial<Place> | ((before: Place) => Place)) => void;
  /** Null where there is no such step. */
  back: (() => void) | null;
  forward: (() => void) | null;
};

/** The place in the open store, and the way back from it. */
export function useNavigation(store: StoreInfo | null): Navigation {
  const [trail, setTrail] = useState(startingAt(NOWHERE));
  const place = placeIn(trail.place, store);
  if (place !== trail.place) setTrail(startingAt(place));

  const { path, name, demo, revision } = store ?? {};
  const tls = store?.team?.tls ?? "";

  useEffect(() => {
    if (path && name) remember({ path, name, demo: demo === true, visited: new Date().toISOString(), tls });
  }, [path, name, demo, revision, tls]);

  return {
    place,
    move: (change) =>
      setTrail((before) =>
        movedTo(before, typeof change === "function" ? change(before.place) : { ...before.place, ...change }),
      ),
    back: store && trail.behind.length > 0 ? () => setTrail(back) : null,
    forward: store && trail.ahead.length > 0 ? () => setTrail(forward) : null,
  };
}
