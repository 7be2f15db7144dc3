import { useMutation } from "@tanstack/react-query";
import { useState } from "react";

import { call, faultOf } from "../backend/call";
import { refreshStatus } from "../backend/status";
import { commands, type RegimeKind, type RegimeRequest } from "../bindings";
import { audienceOf } from "../clients/readers";
import { TellClients } from "../clients/TellClients";
import { useClients } from "../clients/useClients";
import { FaultNotice } from "../controls/FaultNotice";
import { Field } from "../controls/Field";
import { Form } from "../controls/Form";
import { announce } from "../controls/toasts";
import { capitalised } from "../controls/words";
import { Choice } from "../plans/fields";
import { NEW_REGIME, parseRegime, type RegimeDraft } from "./forms";

const KINDS: RegimeKind[] = ["trend", "volatility", "threshold"];

export function RegimeForm({ subjects }: { subjects: string[] }) {
  const [draft, setDraft] = useState(NEW_REGIME);
  const [problem, setProblem] = useState<string | null>(null);
  const [tell, setTell] = useState(false);
  const clients = useClients().data ?? [];
  const add = useMutation({
    mutationFn: (request: RegimeRequest) => call(commands.addRegime(request)),
    onSuccess: async ([first, ...rest]) => {
      await refreshStatus();
      announce(first ?? "Recorded the rule.", rest.join(" ") || undefined);
      // A name left behind would make the next rule replace this one.
      setDraft((before) => ({ ...before, name: "" }));
      setTell(false);
    },
  });

  const edit = (change: Partial<RegimeDraft>) => {
    if (add.isError) add.reset();
    setProblem(null);
    setDraft({ ...draft, ...change });
  };
  const threshold = draft.kind === "threshold";

  return (
    <Form
      className="market-form"
      aria-label="Add a regime rule"
      busy={add.isPending}
      onSubmit={() => {
        const parsed = parseRegime(draft);
        if ("problem" in parsed) setProblem(parsed.problem);
        else add.mutate({ ...parsed, tell_clients: tell });
      }}
    >
      <Choice
        label="Kind"
        testId="regime-kind"
        value={draft.kind}
        options={KINDS.map((kind) => [kind, capitalised(kind)] as const)}
        onChoose={(kind) => edit({ kind })}
      />
      <Choice
        label="Series"
        testId="regime-series"
        none={threshold ? "Choose a series" : "Each call’s own subject"}
        value={draft.series}
        options={subjects}
        onChoose={(series) => edit({ series })}
      />
      {threshold && (
        <Field
          label="Levels"
          data-testid="regime-levels"
          placeholder="such as 20, 30"
          value={draft.levels}
          onEdit={(levels) => edit({ levels })}
        />
      )}
      {!threshold && (
        <Field
          label="Window (sessions)"
          data-testid="regime-window"
          inputMode="numeric"
          placeholder={NEW_REGIME.window}
          value={draft.window}
          onEdit={(window) => edit({ window })}
        />
      )}
      {draft.kind === "trend" && (
        <Field
          label="Range-bound within (%)"
          data-testid="regime-band"
          inputMode="decimal"
          placeholder={NEW_REGIME.band}
          value={draft.band}
          onEdit={(band) => edit({ band })}
        />
      )}
      <Field
        label="Name"
        data-testid="regime-name"
        placeholder={threshold ? draft.series : draft.kind}
        value={draft.name}
        onEdit={(name) => edit({ name })}
      />
      <TellClients
        what="this rule and its labels"
        audiences={clients.map(({ client }) => audienceOf(client))}
        checked={tell}
        onChange={setTell}
      />
      {problem && (
        <p className="field-problem" role="alert">
          {problem}
        </p>
      )}
      {add.error && <FaultNotice fault={faultOf(add.error)} />}
      <div className="cluster">
        <button className="button" data-testid="regime-submit" disabled={add.isPending}>
          Add the rule
        </button>
        <span className="muted small">It replaces any rule of the same name.</span>
      </div>
    </Form>
  );
}
