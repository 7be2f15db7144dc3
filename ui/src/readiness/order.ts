import type { VersionLine } from "../bindings";

/** The versions that share a dataset with this one, itself among them, in the order given. */
export function versionsBeside(system: string, versions: VersionLine[]): VersionLine[] {
  const own = versions.find((version) => version.system === system)?.datasets ?? [];
  return versions.filter(({ datasets }) => datasets.some((dataset) => own.includes(dataset)));
}

/** At either end of the list, the item stays. */
export function moved<T>(items: T[], place: number, step: -1 | 1): T[] {
  const item = items[place];
  const neighbour = items[place + step];
  if (item === undefined || neighbour === undefined) return items;
  return items.with(place, neighbour).with(place + step, item);
}

export function placedInWords({ placed_by, since }: VersionLine): string {
  if (placed_by === "person") return "placed by a person";
  return placed_by === "date" ? `by date, ${since ?? ""}` : "by its name";
}
