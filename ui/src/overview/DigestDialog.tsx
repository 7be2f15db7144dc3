import { useMutation } from "@tanstack/react-query";
import { useState } from "react";

import { call, faultOf } from "../backend/call";
import { commands } from "../bindings";
import { FaultNotice } from "../controls/FaultNotice";
import { Field } from "../controls/Field";
import { Form } from "../controls/Form";
import { FormFoot } from "../controls/FormFoot";
import { Modal } from "../controls/Modal";
import { announce } from "../controls/toasts";
import { Choice, Row } from "../plans/fields";

const FORMATS = [
  ["html", "A page (HTML)"],
  ["md", "Markdown"],
] as const;

export function DigestDialog({ onClose }: { onClose: () => void }) {
  const [from, setFrom] = useState("");
  const [to, setTo] = useState("");
  const [format, setFormat] = useState("html");
  const save = useMutation({
    mutationFn: () => call(commands.saveDigest(from.trim() || null, to.trim() || null, format)),
    onSuccess: (said) => {
      if (said === null) return;
      announce(said);
      onClose();
    },
  });
  return (
    <Modal
      shape="dialog"
      title="Save a digest"
      subtitle="One page for a period, against the period before."
      testId="digest-dialog"
      onClose={onClose}
    >
      <Form className="modal-form" busy={save.isPending} onSubmit={() => save.mutate()}>
        <div className="modal-body stack">
          <Row>
            <Field
              label="First day"
              data-testid="digest-from"
              placeholder="YYYY-MM-DD"
              data-autofocus
              value={from}
              onEdit={setFrom}
            />
            <Field label="Last day" data-testid="digest-to" placeholder="YYYY-MM-DD" value={to} onEdit={setTo} />
          </Row>
          <p className="muted small">With no dates, it is of the week up to the last result.</p>
          <Choice label="Format" testId="digest-format" value={format} options={FORMATS} onChoose={setFormat} />
          {save.error && <FaultNotice fault={faultOf(save.error)} />}
        </div>
        <FormFoot testId="digest-submit" disabled={save.isPending} onCancel={onClose}>
          Save…
        </FormFoot>
      </Form>
    </Modal>
  );
}
