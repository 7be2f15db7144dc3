import { useMutation } from "@tanstack/react-query";
import { useState } from "react";

import { call, faultOf } from "../backend/call";
import { refreshStatus } from "../backend/status";
import { commands, type BatchInfo } from "../bindings";
import { TellClients } from "../clients/TellClients";
import { FaultNotice } from "../controls/FaultNotice";
import { Field } from "../controls/Field";
import { Form } from "../controls/Form";
import { FormFoot } from "../controls/FormFoot";
import { Modal } from "../controls/Modal";
import { announce } from "../controls/toasts";
import { Choice } from "../plans/fields";

type Props = { batch: BatchInfo; invalid: boolean; onClose: () => void };

export function AnnotateDialog({ batch, invalid, onClose }: Props) {
  const [text, setText] = useState("");
  const [run, setRun] = useState("");
  const [tell, setTell] = useState(false);
  const verb = invalid ? "Invalidate" : "Annotate";
  const annotate = useMutation({
    mutationFn: () =>
      call(commands.annotate({ batch: batch.id, text: text.trim(), invalid, run: run || null, tell_clients: tell })),
    onSuccess: async (summary) => {
      await refreshStatus();
      announce(summary);
      onClose();
    },
  });

  return (
    <Modal
      shape="dialog"
      title={`${verb} ${run ? "one run of this batch" : "this batch"}`}
      subtitle={batch.summary}
      testId="annotate-dialog"
      guarded={text !== ""}
      onClose={onClose}
    >
      <Form busy={annotate.isPending} onSubmit={() => annotate.mutate()}>
        <div className="modal-body stack">
          <p>
            {invalid
              ? "It stays in the record, with your name and your reason, and counts in no figure."
              : "The note stands beside its figures, with your name. No figure changes."}{" "}
            To take this back, retract the batch that it adds.
          </p>
          {batch.runs.length > 0 && (
            <Choice
              label="Applies to"
              testId="annotate-run"
              none="The whole batch"
              value={run}
              options={batch.runs.map((id) => [id, `Reported run ${id}`] as const)}
              onChoose={setRun}
            />
          )}
          <Field
            label={invalid ? "Reason" : "Note"}
            data-testid="annotate-text"
            data-autofocus
            value={text}
            onEdit={setText}
          />
          <TellClients
            what={invalid ? "the reason" : "the note"}
            audiences={batch.audiences}
            checked={tell}
            onChange={setTell}
          />
          {annotate.error && <FaultNotice fault={faultOf(annotate.error)} />}
        </div>
        <FormFoot testId="annotate-submit" disabled={text.trim() === "" || annotate.isPending} onCancel={onClose}>
          {verb}
        </FormFoot>
      </Form>
    </Modal>
  );
}
