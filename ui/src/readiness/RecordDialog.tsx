import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";

import { faultOf } from "../backend/call";
import type { Registered } from "../bindings";
import { FaultNotice } from "../controls/FaultNotice";
import { Form } from "../controls/Form";
import { FormFoot } from "../controls/FormFoot";
import { Modal } from "../controls/Modal";
import { announceRegistered } from "../plans/useRegister";

type Props = {
  /** Starts its test ids: `<name>-dialog` and `-submit`. */
  name: string;
  title: string;
  subtitle: string;
  action: string;
  /** The write, or what the form needs before it. */
  submit: (() => Promise<Registered>) | { need: string };
  loading?: boolean;
  onClose: () => void;
  children: ReactNode;
};

/** A form that puts one statement on the record. */
export function RecordDialog({ name, title, subtitle, action, submit, loading = false, onClose, children }: Props) {
  const write = useMutation({
    mutationFn: (work: () => Promise<Registered>) => work(),
    onSuccess: async (done) => {
      await announceRegistered(done);
      onClose();
    },
  });
  const isBusy = loading || write.isPending;
  return (
    <Modal shape="form" title={title} subtitle={subtitle} testId={`${name}-dialog`} guarded onClose={onClose}>
      <Form
        className="plan-form record-form"
        busy={isBusy}
        onSubmit={() => {
          if (!("need" in submit)) write.mutate(submit);
        }}
      >
        <div className="modal-body">{children}</div>
        {write.error && (
          <div className="plan-verdict" data-refused>
            <FaultNotice fault={faultOf(write.error)} />
          </div>
        )}
        <FormFoot
          testId={`${name}-submit`}
          disabled={"need" in submit || isBusy}
          problem={"need" in submit && submit.need}
          onCancel={onClose}
        >
          {action}
        </FormFoot>
      </Form>
    </Modal>
  );
}
