import { call } from "../backend/call";
import { useStoreQuery } from "../backend/reading";
import { commands } from "../bindings";

/** What a plan can name: the metrics, and each dataset's systems, checks, cases and behaviours. */
export function useVocabulary() {
  return useStoreQuery(["vocabulary"], () => call(commands.vocabulary()));
}

/** The datasets, and the names that one of them holds. */
export function useNames(dataset: string) {
  const all = useVocabulary().data?.datasets ?? [];
  const { systems = [], checks = [], cases = [], behaviours = [] } = all.find((one) => one.dataset === dataset) ?? {};
  return { datasets: all.map((one) => one.dataset), systems, checks, cases, behaviours };
}

/** What a new plan starts with. Among several datasets, none is guessed. */
export function useSoleDataset(): string {
  const datasets = useVocabulary().data?.datasets;
  if (!datasets) return "";
  return datasets.length > 1 ? "" : (datasets[0]?.dataset ?? "default");
}
