import { commands } from "../bindings";
import { Disclosure } from "../controls/Disclosure";
import { Field } from "../controls/Field";
import { ClassField } from "../plans/ClassField";
import { CommandFields } from "./CommandFields";
import { isMisshapen, type NumberField, type RunForm } from "./forms";
import { PathField } from "./PathField";

type Props = { form: RunForm; onEdit: (change: Partial<RunForm>) => void };

export function RunFields({ form, onEdit }: Props) {
  const text = (field: Exclude<keyof RunForm, "evidence">, testId: string) => ({
    "data-testid": testId,
    value: form[field],
    onEdit: (value: string) => onEdit({ [field]: value }),
  });
  const number = (field: NumberField, testId: string) => ({
    ...text(field, testId),
    inputMode: "decimal" as const,
    "aria-invalid": isMisshapen(field, form[field]),
  });
  return (
    <>
      <PathField
        label="Suite"
        placeholder="A contract’s .toml file"
        data-autofocus
        choose={commands.chooseSuite}
        {...text("suite", "run-suite-file")}
      />
      <PathField
        label="Client profile"
        placeholder="None"
        choose={commands.chooseSuite}
        {...text("profile", "run-profile-file")}
      />
      <CommandFields prefix="run" label="The agent’s program" command={form} onEdit={onEdit} />
      <Field
        label="System"
        placeholder="A name for this version of the agent. The same name resumes"
        {...text("system", "run-system")}
      />
      <ClassField
        label="What kind of evidence will these runs be?"
        testId="run-evidence"
        value={form.evidence ?? ""}
        onChoose={(evidence) => onEdit({ evidence })}
      />
      <div className="field-row">
        <Field label="Trials" placeholder="The suite’s, or 3" {...number("trials", "run-trials")} />
        <Field label="Timeout, seconds" placeholder="120" {...number("timeout", "run-timeout")} />
        <Field label="Cost cap" placeholder="None" {...number("costCap", "run-cost-cap")} />
        <Field label="Jobs at once" placeholder="1" {...number("jobs", "run-jobs")} />
      </div>
      <Disclosure label="More" testId="run-more" startOpen={form.round !== "" || form.configuration !== ""}>
        <div className="field-row">
          <Field label="Round" placeholder="To run a system again" {...text("round", "run-round")} />
          <Field label="Configuration" placeholder="None" {...text("configuration", "run-configuration")} />
        </div>
      </Disclosure>
    </>
  );
}
