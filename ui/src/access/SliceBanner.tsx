import { useState } from "react";

import type { SliceInfo } from "../bindings";
import { Icon } from "../controls/Icon";
import { counted } from "../controls/words";
import { AcceptDialog } from "./AcceptDialog";

export function SliceBanner({ slice }: { slice: SliceInfo }) {
  const { client, issuer, issued_at, accepted, verifies, faults, withheld } = slice;
  const [accepting, setAccepting] = useState(false);
  const isSound = accepted && verifies;
  return (
    <div
      className="banner"
      role="status"
      data-testid="slice-banner"
      data-tone={isSound ? "plain" : "amber"}
      data-accepted={accepted}
      data-verifies={verifies}
    >
      <Icon name={isSound ? "check" : "warning"} />
      <p>
        <b>The slice of {client},</b> {accepted ? "from" : "said to be from"} {issuer}, as of {issued_at}.
        <span>
          {verifies ? "It verifies, and is read-only. " : <b>It does not verify: {faults[0]}. Ask for a new one. </b>}
          {accepted ? (
            "You have accepted the issuer’s fingerprint."
          ) : (
            <>
              <b>The issuer is unconfirmed</b> until you enter the fingerprint that they gave you.
            </>
          )}
          {withheld > 0 && ` Withheld, as filed under the wrong client: ${counted(withheld, "batch", "batches")}.`}
        </span>
      </p>
      {!accepted && (
        <button className="button" data-testid="accept-issuer" onClick={() => setAccepting(true)}>
          Confirm the issuer…
        </button>
      )}
      {accepting && <AcceptDialog issuer={issuer} onClose={() => setAccepting(false)} />}
    </div>
  );
}
