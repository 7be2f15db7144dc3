import { commands } from "../bindings";
import { Field } from "../controls/Field";
import { Tick } from "../plans/fields";
import { CommandFields } from "./CommandFields";
import type { CheckForm } from "./forms";
import { PathField } from "./PathField";

export function CheckFields({ form, onEdit }: { form: CheckForm; onEdit: (change: Partial<CheckForm>) => void }) {
  return (
    <>
      <PathField
        label="Suite"
        data-testid="check-suite-file"
        data-autofocus
        placeholder="The contracts that the store holds"
        choose={commands.chooseSuite}
        value={form.suite}
        onEdit={(suite) => onEdit({ suite })}
      />
      <PathField
        label="Client profile"
        data-testid="check-profile-file"
        placeholder="The profiles that the store holds"
        choose={commands.chooseSuite}
        value={form.profile}
        onEdit={(profile) => onEdit({ profile })}
      />
      <h3 className="suite-part">
        A grader of your own <span className="muted">Optional. It runs on this computer, as you.</span>
      </h3>
      <Field
        label="Check"
        data-testid="check-grader"
        placeholder="The id of a check whose type is “command”"
        spellCheck={false}
        value={form.check}
        onEdit={(check) => onEdit({ check })}
      />
      <CommandFields prefix="check" label="The grader’s program" command={form} onEdit={onEdit} />
      <Tick
        label="Ask again about runs that this version has judged"
        testId="check-again"
        value={form.again}
        onEdit={(again) => onEdit({ again })}
      />
    </>
  );
}
