import type { Place } from "./place";

const MOST_STEPS = 100;

/** Where a person has been within one store. The nearest step is the last of `behind`, and the first of `ahead`. */
export type Trail = { behind: Place[]; place: Place; ahead: Place[] };

export function startingAt(place: Place): Trail {
  return { behind: [], place, ahead: [] };
}

/** A view's own pickers are left out, or going back would first undo each of them. */
function stepOf({ page, filter, focus, client }: Place): string {
  return JSON.stringify([page, filter, focus, client]);
}

/** No step leads back into another store, or across the edge of a preview. */
export function movedTo(trail: Trail, place: Place): Trail {
  const from = trail.place;
  if (place.path !== from.path || place.preview !== from.preview || from.page === null) return startingAt(place);
  if (stepOf(place) === stepOf(from)) return { ...trail, place };
  return { behind: [...trail.behind, from].slice(-MOST_STEPS), place, ahead: [] };
}

export function back(trail: Trail): Trail {
  const place = trail.behind.at(-1);
  return place ? { behind: trail.behind.slice(0, -1), place, ahead: [trail.place, ...trail.ahead] } : trail;
}

export function forward(trail: Trail): Trail {
  const [place, ...ahead] = trail.ahead;
  return place ? { behind: [...trail.behind, trail.place], place, ahead } : trail;
}
