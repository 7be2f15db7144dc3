import { useState } from "react";

import type { ControlKind, ControlLine, ControlTally } from "../bindings";
import { Modal } from "../controls/Modal";
import { grouped, spaced } from "../controls/words";
import { Glyph } from "../runs/Glyph";
import { LongText } from "../trace/LongText";
import { RunResponse } from "../trace/RunResponse";
import { Steps } from "../trace/Steps";

const KINDS: Record<ControlKind, string> = {
  known_good: "Known-good",
  known_bad: "Known-bad",
  built_to_fool: "Built to fool",
};

export function Controls({ controls, tallies }: { controls: ControlLine[]; tallies: ControlTally[] }) {
  const [opened, open] = useState<ControlLine | null>(null);
  return (
    <section className="card" data-testid="controls">
      <header className="card-head">
        <h2>Controls</h2>
      </header>
      <div className="control-kinds">
        {Object.entries(KINDS).map(([kind, label]) => {
          const tally = tallies.find((one) => one.kind === kind);
          return (
            <div key={kind} role="group" aria-label={label}>
              <p className="control-kind">
                {label}
                <span className="muted small">
                  {tally?.n ? `${grouped(tally.right)} of ${grouped(tally.n)} right` : "none in the contract"}
                </span>
              </p>
              {controls
                .filter((control) => control.kind === kind)
                .map((control) => (
                  <button key={control.id} className="control" data-testid="control" onClick={() => open(control)}>
                    <Mark control={control} />
                    <span>
                      {control.id}
                      <span className={control.right ? "visually-hidden" : "control-fault small"}>
                        {outcome(control)}
                      </span>
                    </span>
                  </button>
                ))}
            </div>
          );
        })}
      </div>
      {opened && <ControlDrawer control={opened} onClose={() => open(null)} />}
    </section>
  );
}

function outcome({ got, should, right }: ControlLine): string {
  if (got === null) return `Not run; should be ${spaced(should)}`;
  return right ? `Got ${spaced(got)}, as it should` : `Got ${spaced(got)}; should be ${spaced(should)}`;
}

/** It marks whether the grader was right, not the verdict that it gave. */
function Mark({ control: { got, right } }: { control: ControlLine }) {
  return <Glyph look={got === null ? "missing" : right ? "pass" : "fail"} />;
}

function ControlDrawer({ control, onClose }: { control: ControlLine; onClose: () => void }) {
  const { id, kind, evidence, transcript } = control;
  return (
    <Modal shape="reader" title={id} subtitle={`${KINDS[kind]} control`} testId="control-drawer" onClose={onClose}>
      <div className="modal-body run" tabIndex={0} data-autofocus>
        <section className="run-status">
          <p className="cluster">
            <Mark control={control} /> <b>{outcome(control)}</b>
          </p>
          {evidence && <LongText text={evidence} />}
        </section>
        <RunResponse run={{ response: null, abstention: null, transcript }} />
        <Steps steps={transcript.steps} />
      </div>
    </Modal>
  );
}
