import { useMutation } from "@tanstack/react-query";

import { call, faultOf, type Fault } from "../backend/call";
import { refreshStatus } from "../backend/status";
import { commands, type Plans, type Registered } from "../bindings";
import { announce } from "../controls/toasts";

export async function announceRegistered({ summary: [first = "Nothing changed.", ...rest] }: Registered) {
  await refreshStatus();
  announce(first, rest.join("\n") || undefined);
}

export function useRegister() {
  return useMutation({
    mutationFn: (request: { plans: Plans; amend: string | null }) =>
      call(commands.register({ ...request, dry_run: false })),
    onSuccess: announceRegistered,
  });
}

type Trial = { summary: string[]; amends: boolean; fault: Fault | null };

/** A dry run. Where the plans change what is registered, it is tried as the amendment that it would be. */
export async function tryOut(plans: Plans, amends: boolean): Promise<Trial> {
  try {
    const { summary } = await call(commands.register({ plans, amend: amends ? "Dry run" : null, dry_run: true }));
    return { summary, amends, fault: null };
  } catch (error) {
    const fault = faultOf(error);
    return fault.code === "conflict" && !amends ? tryOut(plans, true) : { summary: [], amends, fault };
  }
}
