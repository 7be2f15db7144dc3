import "./team.css";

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
import { Choice } from "../plans/fields";
import { addressOf, checksCertificate, isPort, type Server, type Tls } from "./address";

const TLS_CHOICES = [
  ["default", "Default"],
  ["verify-full", "Encrypt, and verify the certificate"],
  ["verify-ca", "Encrypt, and verify only the authority"],
  ["require", "Encrypt only"],
  ["prefer", "Encrypt if the server offers it"],
  ["allow", "Encrypt if the server insists"],
  ["disable", "Do not encrypt"],
] as const;

/** The others are offered only for a store that was last opened with one. */
const USUAL_TLS: Tls[] = ["default", "verify-full", "require"];

const UNPROTECTED = "The records may travel as plain text, and another server could pose as this one.";

const TLS_MEANINGS: Record<Tls, string> = {
  default: "The certificate is verified, unless the server is on this computer or PGSSLMODE says otherwise.",
  "verify-full": "The certificate must name this host, and come from a known authority or the one in this file.",
  "verify-ca": "The certificate must come from a known authority or the one in this file, and may name any host.",
  require: "The certificate is not checked, so another server could pose as this one.",
  prefer: UNPROTECTED,
  allow: UNPROTECTED,
  disable: UNPROTECTED,
};

type Props = {
  /** What the form starts with. */
  known: Server;
  /** The open store is copied into the database first. */
  copying?: boolean;
  onClose: () => void;
};

export function ConnectDialog({ known, copying = false, onClose }: Props) {
  const [server, setServer] = useState(known);
  const [password, setPassword] = useState("");
  const address = addressOf(server);
  const connect = useMutation({
    mutationFn: async (setUp: boolean) => {
      if (copying) announce(await call(commands.copyToTeam(address ?? "", password || null)));
      else await call(commands.connect(address ?? "", password || null, setUp));
    },
    // The cache would keep this closure, and the password in it, after the dialog has closed.
    gcTime: 0,
    onSuccess: async () => {
      await refreshStatus();
      onClose();
    },
  });
  const fault = connect.error && faultOf(connect.error);
  const edit = (change: Partial<Server>) => {
    // An offer to set one database up must not carry over to another.
    connect.reset();
    setServer({ ...server, ...change });
  };
  const field = (part: Exclude<keyof Server, "tls">) => ({
    "data-testid": `connect-${part}`,
    autoComplete: "off",
    spellCheck: false,
    readOnly: connect.isPending,
    value: server[part],
    onEdit: (value: string) => edit({ [part]: value }),
  });

  return (
    <Modal
      shape="form"
      title={copying ? "Copy into a new team store" : "Connect to a team store"}
      subtitle={
        copying
          ? "It needs an empty PostgreSQL database, which this login will own. The file stays as it is."
          : "A PostgreSQL database that several people share."
      }
      testId="connect-dialog"
      guarded
      locked={connect.isPending}
      onClose={onClose}
    >
      <Form className="modal-form" busy={connect.isPending} onSubmit={() => connect.mutate(false)}>
        <div className="modal-body stack">
          <div className="connect-row" data-columns="3">
            <Field label="Host" data-autofocus={known.host === "" || undefined} {...field("host")} />
            <Field label="Port" placeholder="5432" aria-invalid={!isPort(server.port)} {...field("port")} />
            <Field label="Database" {...field("database")} />
          </div>
          {!isPort(server.port) && <p className="field-problem">A port is a number from 1 to 65535.</p>}
          <div className="connect-row">
            <Field label="Login" {...field("login")} />
            <Field
              label="Password"
              type="password"
              data-autofocus
              data-testid="connect-password"
              autoComplete="off"
              placeholder="Never saved"
              value={password}
              onEdit={setPassword}
            />
          </div>
          <div className="connect-row">
            <Choice
              label="TLS"
              testId="connect-tls"
              value={server.tls}
              options={TLS_CHOICES.filter(([tls]) => USUAL_TLS.includes(tls) || tls === known.tls)}
              disabled={connect.isPending}
              onChoose={(tls) => edit({ tls })}
            />
            {checksCertificate(server.tls) && (
              <Field label="Authority file" placeholder="Optional: the path of a .pem file" {...field("authority")} />
            )}
          </div>
          <p className="muted small">{TLS_MEANINGS[server.tls]}</p>
          {fault && <FaultNotice fault={fault} />}
          {fault?.code === "not_a_store" && !copying && (
            <div className="connect-offer">
              <p>Setting it up adds Backsight’s tables to this database, with this login as their owner.</p>
              <button
                type="button"
                className="button"
                data-testid="connect-set-up"
                onClick={() => connect.mutate(true)}
              >
                Set it up and connect
              </button>
            </div>
          )}
        </div>
        <FormFoot
          testId="connect-submit"
          disabled={address === null || connect.isPending}
          cannotCancel={connect.isPending}
          onCancel={onClose}
        >
          {connect.isPending ? "Connecting…" : copying ? "Copy and connect" : "Connect"}
        </FormFoot>
      </Form>
    </Modal>
  );
}
