import { useState } from "react";

import { call, faultOf } from "../backend/call";
import { isLoading, useStoreQuery } from "../backend/reading";
import { commands, type CheckMaturity, type Maturity } from "../bindings";
import { FaultNotice } from "../controls/FaultNotice";
import { Field } from "../controls/Field";
import { Choice, Part, Prose, Row } from "../plans/fields";
import { PlanDialog } from "../plans/PlanDialog";
import { Criterion } from "./Criterion";
import { draftOf, formOf, isDemotion, MATURITIES, moveLabel, rulingOf, type RulingForm } from "./form";

const PARTS = [
  ["runs", "Fewest runs"],
  ["days", "Fewest days"],
  ["models", "Fewest models"],
  ["false_positives", "Most false positives"],
] as const;

type Props = { check: CheckMaturity; to?: Maturity; onClose: () => void };

export function RulingDialog({ check, to, onClose }: Props) {
  const [form, setForm] = useState<RulingForm>(() => ({ ...formOf(check), to: to ?? "" }));
  const edit = (change: Partial<RulingForm>) => setForm({ ...form, ...change });
  // The criterion does not depend on the reason, so it is shown before there is one.
  const probe = rulingOf(check, { ...form, reason: "Preview" });
  const criterion = useStoreQuery(["criterion", probe], async () => (probe ? call(commands.criterion(probe)) : []));
  const moves = MATURITIES.filter((one) => one !== check.maturity).map(
    (one) => [one, moveLabel(check.maturity, one)] as const,
  );

  return (
    <PlanDialog
      name="ruling"
      title={`Rule on ${check.check}`}
      subtitle={check.record}
      action={form.to ? moveLabel(check.maturity, form.to) : "Record the criterion"}
      draft={draftOf(rulingOf(check, form))}
      onClose={onClose}
    >
      <Choice
        label="Ruling"
        testId="ruling-to"
        none={`Only record a criterion, and keep it ${check.maturity === "gate" ? "a gate" : check.maturity}`}
        options={moves}
        value={form.to}
        onChoose={(to: Maturity | "") => edit({ to })}
      />
      <Prose label="Reason" testId="ruling-reason" first value={form.reason} onEdit={(reason) => edit({ reason })} />
      <Part
        title="Criterion"
        note={
          isDemotion(check.maturity, form.to)
            ? "What it must show to be promoted again. This is optional."
            : "What it must show to be promoted, now or later. Give at least one part."
        }
      />
      <Row>
        {PARTS.map(([part, label]) => (
          <Field
            key={part}
            label={label}
            data-testid={`ruling-${part.replace("_", "-")}`}
            inputMode="numeric"
            value={form[part]}
            onEdit={(typed) => edit({ [part]: typed })}
          />
        ))}
      </Row>
      <div aria-live="polite" aria-busy={isLoading(criterion) || undefined} data-stale={criterion.isPlaceholderData}>
        {criterion.error ? (
          <FaultNotice fault={faultOf(criterion.error)} />
        ) : (
          <Criterion parts={criterion.data ?? []} />
        )}
      </div>
    </PlanDialog>
  );
}
