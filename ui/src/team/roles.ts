import type { Member, TeamRole } from "../bindings";

export const ROLES: Record<TeamRole, { name: string; meaning: string }> = {
  writer: { name: "writer", meaning: "Reads everything, and adds to it" },
  house_reader: { name: "house reader", meaning: "Reads everything" },
  client_reader: { name: "client reader", meaning: "Reads its clients’ records and the shared ones" },
};

export function roleInWords({ role, clients }: Pick<Member, "role" | "clients">): string {
  return clients.length > 0 ? `${ROLES[role].name} of ${clients.join(", ")}` : ROLES[role].name;
}
