import { useMutation } from "@tanstack/react-query";
import { useState } from "react";

import { call, faultOf } from "../backend/call";
import { isLoading, useReading, useStoreQuery } from "../backend/reading";
import { commands, type Verification } from "../bindings";
import { Copyable } from "../controls/Copyable";
import { FaultNotice } from "../controls/FaultNotice";
import { Field } from "../controls/Field";
import { Form } from "../controls/Form";
import { Verified } from "./Verified";

export function Integrity() {
  const { store } = useReading();
  const { slice } = store.access;
  const checkpoint = useStoreQuery(["checkpoint"], () => call(commands.checkpoint()));
  const [kept, setKept] = useState("");
  const verify = useMutation({
    mutationFn: (asked: { work: () => Promise<Verification | null>; revision: string }) => asked.work(),
  });
  const start = (work: () => Promise<Verification | null>) => {
    if (!verify.isPending) verify.mutate({ work, revision: store.revision });
  };
  // An answer holds only for the revision that was checked.
  const answer = verify.variables?.revision === store.revision ? verify.data : null;
  const anchor = kept.trim();

  return (
    <section
      className="card stack integrity"
      data-testid="integrity"
      aria-busy={verify.isPending || isLoading(checkpoint) || undefined}
    >
      <h2>Integrity</h2>
      <p className="muted">
        Verifying checks every segment against its chain of hashes. Only a checkpoint kept elsewhere shows that the
        history was not rebuilt.
      </p>
      {checkpoint.error && <FaultNotice fault={faultOf(checkpoint.error)} onRetry={checkpoint.refetch} />}
      {checkpoint.data && (
        <div className="field" data-stale={checkpoint.isPlaceholderData}>
          {store.as_of ? "The checkpoint then" : "The checkpoint now"}
          <Copyable name="checkpoint" text={checkpoint.data} testId="checkpoint" />
        </div>
      )}
      <Form
        className="integrity-form"
        onSubmit={() => start(() => call(anchor === "" ? commands.verify() : commands.verifyAgainst(anchor)))}
      >
        <Field
          label="A checkpoint that you kept"
          data-testid="kept-checkpoint"
          placeholder="Optional: bs1-…"
          autoComplete="off"
          spellCheck={false}
          value={kept}
          onEdit={(value) => {
            if (!verify.isPending) verify.reset();
            setKept(value);
          }}
        />
        <button className="button" data-testid="verify">
          {verify.isPending ? "Verifying…" : "Verify"}
        </button>
      </Form>
      {slice && (
        <button
          className="link"
          data-testid="verify-extends"
          onClick={() => start(() => call(commands.verifyExtends()))}
        >
          Compare with an earlier slice…
        </button>
      )}
      {verify.error && <FaultNotice fault={faultOf(verify.error)} />}
      {answer && <Verified verification={answer} />}
    </section>
  );
}
