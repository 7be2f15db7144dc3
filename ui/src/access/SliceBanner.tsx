import { useState } from "react";

import type { SliceInfo } from "../bindings";
import { Icon } from "../controls/Icon";
import { counted } from "../controls/words";
import { AcceptDialog } from "./AcceptDialog";

export function SliceBanner({ slice }: { slice: SliceInfo }) {
  const { client, issuer, issued_at, accepted, other_key, verifies, faults, withheld } = slice;
  const [accepting, setAccepting] = useState(false);
  const isSound = accepted && verifies;
  return (
    <div
      className="banner"
      role="status"
      data-testid="slice-banner"
      data-tone={isSound ? "plain" : "amber"}
      data-accepted={accepted}
      data-other-key={other_key}
      data-verifies={verifies}
    >
      <Icon name={isSound ? "check" : "warning"} />
      <p>
        <b>The slice of {client},</b> {accepted ? "from" : "said to be from"} {issuer}, as of {issued_at}.
        <span>
          {verifies ? (
            "It verifies, and is read-only. "
          ) : (
            <b>
              It does not verify: {faults[0]}. {!other_key && "Ask for a new one. "}
            </b>
          )}
          {accepted && "You have accepted the issuer’s fingerprint."}
          {other_key && "It may be forged. Do not rely on it unless they tell you that they have a new key."}
          {!accepted && !other_key && (
            <>
              <b>The issuer is unconfirmed</b> until you enter the fingerprint that they gave you.
            </>
          )}
          {withheld > 0 && ` Withheld, as filed under the wrong client: ${counted(withheld, "batch", "batches")}.`}
        </span>
      </p>
      {!accepted && (
        <button className="button" data-testid="accept-issuer" onClick={() => setAccepting(true)}>
          {other_key ? "They have a new key…" : "Confirm the issuer…"}
        </button>
      )}
      {accepting && <AcceptDialog issuer={issuer} isNewKey={other_key} onClose={() => setAccepting(false)} />}
    </div>
  );
}
