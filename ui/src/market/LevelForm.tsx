import { useMutation } from "@tanstack/react-query";
import { useState } from "react";

import { call, faultOf } from "../backend/call";
import { refreshStatus } from "../backend/status";
import { commands, type ConvictionLevel } from "../bindings";
import { TellClients } from "../clients/TellClients";
import { FaultNotice } from "../controls/FaultNotice";
import { Field } from "../controls/Field";
import { Form } from "../controls/Form";
import { announce } from "../controls/toasts";
import { numberOf } from "../plans/draft";
import { percentProblem } from "../plans/percent";
import { withLevel } from "./forms";

export function LevelForm({ levels }: { levels: ConvictionLevel[] }) {
  const [name, setName] = useState("");
  const [typed, setTyped] = useState("");
  // Null until the store says that the change conflicts with what it holds.
  const [reason, setReason] = useState<string | null>(null);
  const [tell, setTell] = useState(false);
  const save = useMutation({
    mutationFn: (level: ConvictionLevel) =>
      call(commands.setLevels(withLevel(levels, level), reason?.trim() ?? null, tell)),
    onSuccess: async (summary) => {
      await refreshStatus();
      announce(summary);
      setName("");
      setTyped("");
      setReason(null);
      setTell(false);
    },
    onError: (error) => {
      if (faultOf(error).code === "conflict") setReason((before) => before ?? "");
    },
  });

  // A reason is given for one change, and must not wave another through.
  const editing = (set: (value: string) => void) => (value: string) => {
    if (save.isError) save.reset();
    setReason(null);
    setTell(false);
    set(value);
  };
  const problem = typed.trim() === "" ? null : percentProblem(typed);
  const confidence = problem === null ? numberOf(typed, true) : null;
  const ready = name.trim() !== "" && confidence !== null && reason?.trim() !== "";

  return (
    <Form
      className="market-form"
      aria-label="Set a conviction level"
      busy={save.isPending}
      onSubmit={() => {
        if (ready) save.mutate({ name: name.trim(), confidence });
      }}
    >
      <Field label="Level" data-testid="level-name" placeholder="such as high" value={name} onEdit={editing(setName)} />
      <Field
        label="Confidence (%)"
        data-testid="level-confidence"
        inputMode="decimal"
        placeholder="such as 75"
        aria-invalid={problem !== null}
        value={typed}
        onEdit={editing(setTyped)}
      />
      {problem && (
        <p className="field-problem" role="alert">
          {problem}
        </p>
      )}
      {save.error && <FaultNotice fault={faultOf(save.error)} />}
      {reason !== null && (
        <div>
          <Field
            label="Reason for the correction"
            data-testid="level-reason"
            autoFocus
            value={reason}
            onEdit={setReason}
          />
        </div>
      )}
      {reason !== null && <TellClients what="the reason" audiences={["shared"]} checked={tell} onChange={setTell} />}
      <div className="cluster">
        <button className="button" data-testid="level-submit" disabled={!ready || save.isPending}>
          {reason === null ? "Set the level" : "Correct the level"}
        </button>
        <span className="muted small">Every client can read the levels.</span>
      </div>
    </Form>
  );
}
