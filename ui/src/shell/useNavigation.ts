import { useEffect, useState } from "react";

import type { StoreInfo } from "../bindings";
import { lastPageOf, remember } from "../recent/memory";
import { NOWHERE, placeIn, type Place } from "./place";
import { back, forward, movedTo, startingAt } from "./trail";

export type Navigation = {
  place: Place;
  move: (change: Partial<Place> | ((before: Place) => Place)) => void;
  /** Null where there is no such step. */
  back: (() => void) | null;
  forward: (() => void) | null;
};

/** The place in the open store, the way back from it, and the view to come back to another day. */
export function useNavigation(store: StoreInfo | null): Navigation {
  const [trail, setTrail] = useState(startingAt(NOWHERE));
  const place = placeIn(trail.place, store, lastPageOf);
  if (place !== trail.place) setTrail(startingAt(place));

  const { path, name, demo } = store ?? {};
  const tls = store?.team?.tls ?? "";
  const page = place.preview === null ? place.page : null;
  useEffect(() => {
    if (path && name) remember({ path, name, demo: demo === true, page, tls });
  }, [path, name, demo, page, tls]);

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
