import { call } from "../backend/call";
import { useStoreQuery } from "../backend/reading";
import { commands } from "../bindings";

/** The candidates, the one order of versions, the policies and the decisions. */
export function useReleases() {
  return useStoreQuery(["releases"], () => call(commands.releases()));
}
