import { call } from "../backend/call";
import { useReading, useStoreQuery } from "../backend/reading";
import { commands, type Filter } from "../bindings";
import { toggled, valuesOf, without } from "../filter/filter";
import { oldestFirst, type DatasetSystems } from "./versus";

/** Each takes a read of its own, so with more the systems are listed without their datasets. */
const MOST_DATASETS = 40;

async function values(filter: Filter, dimension: string): Promise<string[]> {
  return (await call(commands.dimensionValues(filter, dimension, ""))).values.map(({ value }) => value);
}

async function datasetsOf(filter: Filter): Promise<DatasetSystems[]> {
  const ticked = valuesOf(filter, "dataset");
  const datasets = ticked.length > 0 ? ticked : await values(filter, "dataset");
  if (datasets.length < 2 || datasets.length > MOST_DATASETS) return [];
  const within = (dataset: string) => toggled(without(filter, "dataset"), "dataset", dataset);
  return Promise.all(datasets.map(async (dataset) => ({ dataset, systems: await values(within(dataset), "system") })));
}

/** The systems under the filter, oldest first, and where there are several datasets, which are in which. */
export function useSystems() {
  const { filter } = useReading();
  return useStoreQuery(["systems", filter], async () => {
    const [names, datasets, releases] = await Promise.all([
      values(filter, "system"),
      datasetsOf(filter),
      call(commands.releases()),
    ]);
    const versions = releases.versions.map(({ system }) => system);
    return {
      names: oldestFirst(names, versions),
      datasets: datasets.map(({ dataset, systems }) => ({ dataset, systems: oldestFirst(systems, versions) })),
    };
  });
}
