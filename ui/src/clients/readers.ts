import { listed } from "../controls/words";

const CLIENT = "client:";

export function audienceOf(client: string): string {
  return CLIENT + client;
}

/** Who outside the house reads these audiences. Null where nobody does. */
export function readersOf(audiences: string[]): string | null {
  if (audiences.includes("shared")) return "every client";
  const clients = audiences.filter((one) => one.startsWith(CLIENT)).map((one) => one.slice(CLIENT.length));
  return clients.length > 0 ? listed(clients) : null;
}
