import type { ComparedOn, SystemId, Versus } from "../bindings";

export type Side = "baseline" | "candidate";

/** What the bar starts from. A measure that Rust picked is not kept, since the next pair may not share it. */
export function standing(chosen: Versus | null, used: Versus | null, names: string[]): Versus {
  if (chosen) return chosen;
  return { baseline: used?.baseline ?? names.at(-2) ?? "", candidate: used?.candidate ?? names.at(-1) ?? "", on: null };
}

export function swapped(versus: Versus): Versus {
  return { ...versus, baseline: versus.candidate, candidate: versus.baseline };
}

/** A dataset and its systems, oldest first. */
export type DatasetSystems = { dataset: string; systems: string[] };

/** In the one order of versions. Those with no place in it, such as reported ones, come first. */
export function oldestFirst(systems: string[], versions: string[]): string[] {
  return systems.toSorted((one, other) => versions.indexOf(one) - versions.indexOf(other));
}

/**
 * Naming the other side's system swaps them, so that none is compared with itself. Naming one from another dataset
 * brings a neighbour along, since systems pair only within a dataset.
 */
export function withSide(versus: Versus, side: Side, name: string, datasets: DatasetSystems[] = []): Versus {
  const other = swapped(versus)[side];
  if (other === name) return swapped(versus);
  const own = datasets
    .filter(({ systems }) => systems.includes(name) && systems.length > 1)
    .map(({ systems }) => systems);
  const [peers] = own;
  if (!peers || own.some((systems) => systems.includes(other))) return { ...versus, [side]: name };
  const place = peers.indexOf(name);
  const step = side === "baseline" ? 1 : -1;
  const neighbour = peers[place + step] ?? peers[place - step] ?? other;
  return { baseline: neighbour, candidate: neighbour, [side]: name, on: null };
}

/**
 * `able` is the systems that have rows of this measure. A pair that is not among them gives way to one that is: the
 * latest two, in the candidate's dataset if it has two, else in the one with most.
 */
export function withMeasure(versus: Versus, on: ComparedOn, able: SystemId[], versions: string[]): Versus {
  const datasets = [...new Set(able.map(({ dataset }) => dataset))]
    .map((name) => able.filter(({ dataset }) => dataset === name).map(({ system }) => system))
    .filter(({ length }) => length > 1)
    .sort((one, other) => other.length - one.length);
  const own = datasets.filter((systems) => systems.includes(versus.candidate));
  if (own.some((systems) => systems.includes(versus.baseline))) return { ...versus, on };
  const latest = oldestFirst(own[0] ?? datasets[0] ?? [], versions).slice(-2);
  const [baseline = versus.baseline, candidate = versus.candidate] = latest;
  return { baseline, candidate, on };
}

/** Each system once, under the datasets that it is in. */
export function byDatasets(names: string[], datasets: DatasetSystems[]): Map<string, string[]> {
  const groups = new Map<string, string[]>();
  for (const name of names) {
    const label = datasets.flatMap(({ dataset, systems }) => (systems.includes(name) ? [dataset] : [])).join(", ");
    groups.set(label, [...(groups.get(label) ?? []), name]);
  }
  return groups;
}
