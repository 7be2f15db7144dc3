import { useState } from "react";

import type { Member, TeamRole } from "../bindings";
import { useClients } from "../clients/useClients";
import { Field } from "../controls/Field";
import { Form } from "../controls/Form";
import { capitalised } from "../controls/words";
import { Choice } from "../plans/fields";
import { ROLES } from "./roles";

const CHOICES = (["client_reader", "house_reader", "writer"] as const).map(
  (role) => [role, capitalised(ROLES[role].name)] as const,
);

type Props = { busy: boolean; onGrant: (member: Omit<Member, "is_owner">, onGranted: () => void) => void };

export function GrantForm({ busy, onGrant }: Props) {
  const known = useClients().data ?? [];
  const [login, setLogin] = useState("");
  const [role, setRole] = useState<TeamRole>("client_reader");
  const [clients, setClients] = useState<string[]>([]);
  const namesClients = role === "client_reader";
  const clear = () => {
    setLogin("");
    setClients([]);
  };

  return (
    <Form
      className="grant"
      onSubmit={() => onGrant({ login: login.trim(), role, clients: namesClients ? clients : [] }, clear)}
    >
      <Field label="A database login" data-testid="grant-login" spellCheck={false} value={login} onEdit={setLogin} />
      <Choice label="Role" testId="grant-role" value={role} options={CHOICES} onChoose={setRole} />
      <p className="muted small">{ROLES[role].meaning}. It replaces any earlier role.</p>
      {namesClients && (
        <div className="grant-clients" role="group" aria-label="Clients">
          {known.length === 0 && <p className="muted">No client has records yet.</p>}
          {known.map(({ client }) => (
            <label key={client} className="cluster">
              <input
                type="checkbox"
                data-testid="grant-client"
                value={client}
                checked={clients.includes(client)}
                onChange={({ target }) =>
                  setClients(target.checked ? [...clients, client] : clients.filter((other) => other !== client))
                }
              />
              {client}
            </label>
          ))}
        </div>
      )}
      <button
        className="button"
        data-testid="grant"
        disabled={busy || login.trim() === "" || (namesClients && clients.length === 0)}
      >
        Grant
      </button>
    </Form>
  );
}
