import { useState } from "react";

import type { Failure } from "../bindings";
import { Field } from "../controls/Field";
import { Choice, Part, Prose, Row, Suggested, Tick } from "../plans/fields";
import { PlanDialog } from "../plans/PlanDialog";
import { useNames, useSoleDataset } from "../plans/useVocabulary";
import { BLANK_FAILURE, draftOf, seenIn, type FailureForm } from "./form";

/** A larger suite's cases are searched by typing. The dry run refuses one that it does not have. */
const MOST_LISTED = 200;

type Props = { failure?: Failure; amending?: boolean; onClose: () => void };

export function FailureDialog({ failure, amending = false, onClose }: Props) {
  const dataset = useSoleDataset();
  const [form, setForm] = useState<FailureForm>({ ...BLANK_FAILURE, dataset, ...failure });
  const edit = (change: Partial<FailureForm>) => setForm({ ...form, ...change });
  const { datasets, systems } = useNames(form.dataset);
  const { cases, behaviours } = useNames(form.suite ?? form.dataset);

  return (
    <PlanDialog
      name="failure"
      title={amending ? `Amend ${form.id}` : "File a failure"}
      subtitle={failure && `Seen in ${seenIn(failure)}`}
      action="File it"
      amending={amending}
      draft={draftOf(form)}
      onClose={onClose}
    >
      <Prose
        label="What happened, as a user would say it"
        testId="failure-words"
        first
        rows={3}
        value={form.words}
        onEdit={(words) => edit({ words })}
      />
      <Tick
        label="It is serious: by default, nothing ships while it is open"
        testId="failure-serious"
        value={form.serious}
        onEdit={(serious) => edit({ serious })}
      />
      <Row>
        <Field
          label="Name"
          data-testid="failure-id"
          disabled={amending}
          value={form.id}
          onEdit={(id) => edit({ id })}
        />
        {!failure && (
          <>
            <Suggested
              label="Dataset"
              testId="failure-dataset"
              known={datasets}
              value={form.dataset}
              onEdit={(dataset) => edit({ dataset })}
            />
            <Suggested
              label="System"
              testId="failure-system"
              known={systems}
              value={form.system}
              onEdit={(system) => edit({ system })}
            />
          </>
        )}
      </Row>
      <Part title="Its guard" note="It closes once this case has failed before the fix and passed after it." />
      <Row>
        {cases.length < MOST_LISTED ? (
          <Choice
            label="Guarding case"
            testId="failure-guard"
            none="None yet"
            options={cases}
            value={form.guard ?? ""}
            onChoose={(guard) => edit({ guard: guard || null })}
          />
        ) : (
          <Suggested
            label="Guarding case"
            testId="failure-guard"
            known={cases}
            placeholder="None yet"
            value={form.guard ?? ""}
            onEdit={(guard) => edit({ guard })}
          />
        )}
        <Choice
          label="Dataset of that case"
          testId="failure-suite"
          none="The same"
          options={datasets.filter((one) => one !== form.dataset)}
          value={form.suite ?? ""}
          onChoose={(suite) => edit({ suite: suite || null, guard: null })}
        />
      </Row>
      <Choice
        label="Behaviour that it broke"
        testId="failure-behaviour"
        none="The guarding case’s"
        options={behaviours.map(({ id, promise }) => [id, `${id}: ${promise}`] as const)}
        value={form.behaviour ?? ""}
        onChoose={(behaviour) => edit({ behaviour })}
      />
    </PlanDialog>
  );
}
