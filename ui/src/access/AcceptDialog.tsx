import { useMutation } from "@tanstack/react-query";
import { useState } from "react";

import { call, faultOf } from "../backend/call";
import { refreshStatus } from "../backend/status";
import { commands } from "../bindings";
import { FaultNotice } from "../controls/FaultNotice";
import { Field } from "../controls/Field";
import { FormFoot } from "../controls/FormFoot";
import { Modal } from "../controls/Modal";
import { announce } from "../controls/toasts";

/** The slice's own fingerprint is not shown: copying it from here would confirm nothing. */
export function AcceptDialog({ issuer, onClose }: { issuer: string; onClose: () => void }) {
  const [fingerprint, setFingerprint] = useState("");
  const accept = useMutation({
    mutationFn: () => call(commands.acceptIssuer(fingerprint)),
    onSuccess: async (said) => {
      await refreshStatus();
      announce(said);
      onClose();
    },
  });

  return (
    <Modal shape="dialog" title={`Is this slice from ${issuer}?`} testId="accept-dialog" onClose={onClose}>
      <form
        aria-busy={accept.isPending || undefined}
        onSubmit={(event) => {
          event.preventDefault();
          accept.mutate();
        }}
      >
        <div className="modal-body stack">
          <p>
            Anyone can sign a slice under any name. Get the issuer’s fingerprint by another way than the file came, such
            as a call or a letter. Once it is accepted, this computer recognises their later slices.
          </p>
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
          Accept
        </FormFoot>
      </form>
    </Modal>
  );
}
