import { useMutation } from "@tanstack/react-query";
import { useState } from "react";

import { call, faultOf } from "../backend/call";
import { refreshStatus } from "../backend/status";
import { commands } from "../bindings";
import { FaultNotice } from "../controls/FaultNotice";
import { Field } from "../controls/Field";
import { Form } from "../controls/Form";
import { FormFoot } from "../controls/FormFoot";
import { Modal } from "../controls/Modal";
import { announce } from "../controls/toasts";

type Props = { issuer: string; isNewKey: boolean; onClose: () => void };

/** The slice's own fingerprint is not shown: copying it from here would confirm nothing. */
export function AcceptDialog({ issuer, isNewKey, onClose }: Props) {
  const [fingerprint, setFingerprint] = useState("");
  const accept = useMutation({
    mutationFn: () => call(commands.acceptIssuer(fingerprint, isNewKey)),
    onSuccess: async (said) => {
      await refreshStatus();
      announce(said);
      onClose();
    },
  });

  return (
    <Modal shape="dialog" title={`Is this slice from ${issuer}?`} testId="accept-dialog" onClose={onClose}>
      <Form busy={accept.isPending} onSubmit={() => accept.mutate()}>
        <div className="modal-body stack">
          <p>
            Anyone can sign a slice under any name. Get the issuer’s fingerprint by another way than the file came, such
            as a call or a letter. Once it is accepted, this computer recognises their later slices.
          </p>
          {isNewKey && (
            <p>
              <b>You have accepted another key for {issuer}.</b> Ask them, by a way that you already trust, whether they
              have a new one. Their earlier key stays accepted.
            </p>
          )}
          <Field
            label="The fingerprint that they gave you"
            data-testid="accept-fingerprint"
            data-autofocus
            autoComplete="off"
            spellCheck={false}
            placeholder="Eight groups of four characters"
            value={fingerprint}
            onEdit={setFingerprint}
          />
          {accept.error && <FaultNotice fault={faultOf(accept.error)} />}
        </div>
        <FormFoot
          testId="accept-submit"
          disabled={fingerprint.trim() === "" || accept.isPending}
          cancel="Not now"
          onCancel={onClose}
        >
          {isNewKey ? "Accept the new key" : "Accept"}
        </FormFoot>
      </Form>
    </Modal>
  );
}
