import { call } from "../backend/call";
import { useStoreQuery } from "../backend/reading";
import { commands } from "../bindings";

/** What a plan can name: the metrics, and each dataset's systems, checks, cases and behaviours. */
export function useVocabulary() {
  return useStoreQuery(["vocabulary"], () => call(commands.vocabulary()));
}
