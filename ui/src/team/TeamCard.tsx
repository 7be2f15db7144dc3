import "./team.css";

import { useMutation } from "@tanstack/react-query";
import { useState } from "react";

import { useCanWrite } from "../backend/access";
import { call, faultOf } from "../backend/call";
import { isLoading, useReading, useStoreQuery } from "../backend/reading";
import { refreshStatus } from "../backend/status";
import { commands } from "../bindings";
import { FaultNotice } from "../controls/FaultNotice";
import { announce } from "../controls/toasts";
import { capitalised } from "../controls/words";
import { GrantForm } from "./GrantForm";
import { roleInWords } from "./roles";

export function TeamCard() {
  const { member: own } = useReading().store.access;
  const isOwner = useCanWrite() && own?.is_owner === true;
  const members = useStoreQuery(["members"], () => call(commands.members()));
  const [revoking, setRevoking] = useState<string | null>(null);
  const change = useMutation({
    mutationFn: (work: () => Promise<string>) => work(),
    onSuccess: async (said) => {
      // A role is no record, so the store's revision does not move.
      await Promise.all([members.refetch(), refreshStatus()]);
      announce(said);
    },
    onSettled: () => setRevoking(null),
  });

  return (
    <section className="card stack" data-testid="team" aria-busy={isLoading(members) || change.isPending || undefined}>
      <header className="card-head">
        <h2>Team</h2>
        <p className="muted small">
          The database enforces the roles. Only the store’s owner sees them all, or changes any.
        </p>
      </header>
      {members.error && <FaultNotice fault={faultOf(members.error)} onRetry={members.refetch} />}
      <table className="table members" aria-label="Members">
        <tbody>
          {members.data?.map((member) => (
            <tr key={member.login} data-testid="member" data-login={member.login}>
              <th scope="row">{member.login}</th>
              <td>
                {capitalised(roleInWords(member))}
                {member.is_owner && ", and the owner"}
              </td>
              {isOwner && member.is_owner && <td />}
              {isOwner && !member.is_owner && (
                <td className="numeric">
                  {/* One button through both steps, so that the focus stays on it. */}
                  <button
                    className="link"
                    data-testid={revoking === member.login ? "revoke-confirm" : "revoke"}
                    onBlur={() => setRevoking(null)}
                    onClick={({ detail: clicks }) => {
                      if (revoking !== member.login) setRevoking(member.login);
                      // The second click of a double click is no answer to the question that the first put.
                      else if (clicks < 2) change.mutate(() => call(commands.revoke(member.login)));
                    }}
                  >
                    {revoking === member.login ? `Yes, revoke ${member.login}` : "Revoke…"}
                  </button>
                </td>
              )}
            </tr>
          ))}
        </tbody>
      </table>
      {isOwner && (
        <GrantForm
          busy={change.isPending}
          onGrant={({ login, role, clients }, onSuccess) =>
            change.mutate(() => call(commands.grant(login, role, clients)), { onSuccess })
          }
        />
      )}
      {change.error && <FaultNotice fault={faultOf(change.error)} />}
    </section>
  );
}
