import { useState } from "react";

import { call, faultOf } from "../backend/call";
import { isLoading, useStoreQuery } from "../backend/reading";
import { commands, type EvidenceClass } from "../bindings";
import { FaultNotice } from "../controls/FaultNotice";
import { Option } from "../controls/Option";
import { capitalised } from "../controls/words";
import { EVIDENCE_MEANINGS } from "../figure/Badges";
import { EVIDENCE_CLASSES, STATED_CLASSES } from "../plans/draft";
import { Choice, Prose } from "../plans/fields";
import { BLANK_DECLARATION, needsWas, readDeclaration, type DeclareForm } from "./declaration";
import { RecordDialog } from "./RecordDialog";
import { filterOf, subjectInWords, type Subject } from "./subject";

export type Asks = "evidence" | "cutoff" | "both";

const TITLES: Record<Asks, string> = {
  evidence: "Declare the evidence class",
  cutoff: "Declare the knowledge cutoff",
  both: "Declare the evidence class or the knowledge cutoff",
};

type Props = { subject: Subject; asks: Asks; onClose: () => void };

export function DeclareDialog({ subject, asks, onClose }: Props) {
  const [form, setForm] = useState(BLANK_DECLARATION);
  const edit = (change: Partial<DeclareForm>) => setForm({ ...form, ...change });
  const filter = filterOf(subject);
  const found = useStoreQuery(["classes", filter], () => call(commands.dimensionValues(filter, "evidence", "")));
  const classes = EVIDENCE_CLASSES.filter((name) => found.data?.values.some(({ value }) => value === name));
  const reading = readDeclaration(form, classes);

  return (
    <RecordDialog
      name="declare"
      title={TITLES[asks]}
      subtitle={`Of ${subjectInWords(subject)}. It goes on the record under your name.`}
      action="Declare"
      loading={isLoading(found)}
      submit={
        "need" in reading
          ? reading
          : () => call(commands.declare({ ...subject, ...reading.declared, reference: false }))
      }
      onClose={onClose}
    >
      {found.error && <FaultNotice fault={faultOf(found.error)} onRetry={found.refetch} />}
      {asks !== "cutoff" && <ClassFields form={form} classes={classes} onEdit={edit} />}
      {asks !== "evidence" && <CutoffFields form={form} onEdit={edit} />}
      <Prose
        label="How do you know?"
        testId="declare-reason"
        value={form.reason}
        onEdit={(reason) => edit({ reason })}
      />
    </RecordDialog>
  );
}

type FieldsProps = { form: DeclareForm; onEdit: (change: Partial<DeclareForm>) => void };

function ClassFields({ form, classes, onEdit }: FieldsProps & { classes: EvidenceClass[] }) {
  const asksWas = needsWas(classes);
  const present = asksWas ? form.was : classes[0];
  return (
    <>
      {asksWas && (
        <Choice
          label="Its rows are of several classes. Which are to change?"
          testId="declare-was"
          value={form.was ?? ""}
          options={classes.map((name) => [name, `Those that are now ${name}`] as const)}
          onChoose={(was: EvidenceClass) => onEdit({ was, evidence: form.evidence === was ? null : form.evidence })}
        />
      )}
      <fieldset className="answers">
        <legend>How were {classes.length > 1 && present ? `the ${present} rows` : "these results"} made?</legend>
        {STATED_CLASSES.map((name) => (
          <Option
            key={name}
            name="evidence"
            testId={`declare-${name}`}
            checked={form.evidence === name}
            disabled={name === present}
            onChange={() => onEdit({ evidence: name })}
          >
            <span className="class-name">{capitalised(name)}</span>
            <span className="muted">{capitalised(EVIDENCE_MEANINGS[name])}</span>
            {name === present && <span className="badge">Its class now</span>}
          </Option>
        ))}
      </fieldset>
    </>
  );
}

function CutoffFields({ form, onEdit }: FieldsProps) {
  const choice = (cutoff: "day" | "none") => ({
    name: "cutoff",
    testId: `cutoff-${cutoff}`,
    checked: form.cutoff === cutoff,
    onChange: () => onEdit({ cutoff }),
  });
  return (
    <fieldset className="answers">
      <legend>What could its model already have known?</legend>
      <Option {...choice("day")}>
        <span>
          It was trained on data up to{" "}
          <input
            className="input day"
            data-testid="cutoff-date"
            aria-label="The last day that it was trained on"
            placeholder="YYYY-MM-DD"
            value={form.day}
            onChange={(event) => onEdit({ cutoff: "day", day: event.target.value })}
          />
          <span className="muted small answer-note">
            Outcomes up to that day are not scored, since it may have recalled them.
          </span>
        </span>
      </Option>
      <Option {...choice("none")}>
        <span>
          None <span className="muted small">(nothing in it was trained, as with a fixed rule)</span>
        </span>
      </Option>
    </fieldset>
  );
}
