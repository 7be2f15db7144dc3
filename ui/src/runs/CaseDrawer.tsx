import { useState } from "react";

import type { Reading } from "../backend/reading";
import type { CaseLine, Strip, Versus } from "../bindings";
import { Modal } from "../controls/Modal";
import { RunView } from "../trace/RunView";
import { ShiftLabel } from "./ShiftLabel";
import { TrialStrip } from "./TrialStrip";

/** `row` is the mark that was clicked, if one was. */
export type OpenedCase = { reading: Reading; line: CaseLine; versus: Versus | null; row: number | null };

/** One case's runs: a system's own, or the baseline's beside the candidate's. */
export function CaseDrawer({ opened, onClose }: { opened: OpenedCase; onClose: () => void }) {
  const { line, versus } = opened;
  if (!line.baseline || !versus) {
    return (
      <Modal shape="reader" title={line.case} subtitle={line.behaviour} testId="run-drawer" onClose={onClose}>
        <Side opened={opened} strip={line.runs} />
      </Modal>
    );
  }
  const subtitle = (
    <>
      {line.shift && <ShiftLabel shift={line.shift} />} {line.behaviour && `· ${line.behaviour}`}
    </>
  );
  return (
    <Modal shape="drawer" title={line.case} subtitle={subtitle} testId="run-pair" onClose={onClose}>
      <div className="run-pair">
        <Side opened={opened} strip={line.baseline} side={{ role: "Baseline", system: versus.baseline }} />
        <Side opened={opened} strip={line.runs} side={{ role: "Candidate", system: versus.candidate }} />
      </div>
    </Modal>
  );
}

type SideProps = { opened: OpenedCase; strip: Strip; side?: { role: string; system: string } };

function Side({ opened, strip, side }: SideProps) {
  const [id, setId] = useState(strip.marks.find(({ row }) => row === opened.row)?.row ?? strip.worst);
  return (
    <section className="run-side" data-testid={side && `run-${side.role.toLowerCase()}`} aria-label={side?.role}>
      <header>
        <span className="truncated">
          <span className="muted">{side?.role ?? "Runs passed"}</span> <span className="strong">{side?.system}</span>
        </span>
        <TrialStrip strip={strip} selected={id} onOpen={setId} />
      </header>
      {id === null ? (
        <p className="rows-none">It never ran this case.</p>
      ) : (
        <RunView key={id} row={{ ...opened.reading, table: "trials", id }} />
      )}
    </section>
  );
}
