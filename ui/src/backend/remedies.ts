import type { Remedy } from "../bindings";

const COLUMNS = "The columns are chosen under “Which column is which?” and “More roles”.";

/** Null where the only screen that can meet the refusal has the control that answers it. */
const REMEDIES: Record<Remedy["kind"], string | null> = {
  map_role: COLUMNS,
  free_role: COLUMNS,
  set_role: "To give every row the same value, type it beside its role.",
  name_encoding: null,
  set_levels: null,
  skip_bad_rows: null,
  correct: null,
  amend: null,
  tell_clients: null,
  give_source: null,
  name_dataset: null,
  name_audience: null,
  name_system: null,
  name_round: null,
  name_clients: null,
  name_earlier_class: null,
  set_up_team: null,
  upgrade_team: null,
  name_team_store: "Choose “Connect to a team store…” in the store’s menu.",
  save_examples: "“Save the example suites…” writes some to start from.",
  unsettle: "That can be done by retracting the batch under Data.",
  grant_access: "Roles are given under Team, in Data.",
  see_batches: "Record lists the batches.",
  see_checkpoint: "Record shows this store’s checkpoint.",
  see_clients: "Clients lists them.",
  see_decisions: "Readiness lists the decisions.",
  see_queue: "Queue lists what waits to be settled.",
  see_reviews: "Graders lists what waits for review.",
};

/** Where to go in the window, each said once. */
export function remedySentences(remedies: Remedy[]): string[] {
  return [...new Set(remedies.flatMap(({ kind }) => REMEDIES[kind] ?? []))];
}

export function offers(fault: { remedies: Remedy[] } | null | undefined, kind: Remedy["kind"]): boolean {
  return fault?.remedies.some((remedy) => remedy.kind === kind) ?? false;
}
