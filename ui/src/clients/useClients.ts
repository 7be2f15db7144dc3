import { call } from "../backend/call";
import { useStoreQuery } from "../backend/reading";
import { commands } from "../bindings";

export function useClients() {
  return useStoreQuery(["clients"], () => call(commands.clients()));
}
