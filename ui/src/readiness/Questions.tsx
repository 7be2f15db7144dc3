import { useMutation } from "@tanstack/react-query";
import { useState, type Ref } from "react";

import { call, faultOf } from "../backend/call";
import { commands, type PolicyAnswers, type PolicyQuestions } from "../bindings";
import { FaultNotice } from "../controls/FaultNotice";
import { Form } from "../controls/Form";
import { Option } from "../controls/Option";
import { options, Select } from "../controls/Select";
import { announceRegistered } from "../plans/useRegister";
import { hasBaseline, isAboveShown, readAnswers, type AnswersForm, type Bar } from "./answers";

type Props = { ref: Ref<HTMLFormElement>; system: string; questions: PolicyQuestions; onWritten: () => void };

/** The two questions whose answers write a first policy. */
export function Questions({ ref, system, questions: { others, in_use, rate, shown }, onWritten }: Props) {
  // No bar is suggested: one that is copied from the result would pass any version.
  const [form, setForm] = useState<AnswersForm>({ inUse: in_use ?? "", bar: null, percent: "" });
  const [isChecked, setChecked] = useState(false);
  const write = useMutation({
    mutationFn: (answers: PolicyAnswers) => call(commands.writePolicy(answers, null)),
    onSuccess: async (done) => {
      onWritten();
      await announceRegistered(done);
    },
  });
  const edit = (change: Partial<AnswersForm>) => {
    setForm({ ...form, ...change });
    setChecked(false);
  };
  const choice = (bar: Bar) => ({
    name: "bar",
    testId: `bar-${bar}`,
    checked: form.bar === bar,
    onChange: () => edit({ bar }),
  });
  const reading = readAnswers(system, form);
  const isAbove = "answers" in reading && isAboveShown(reading.answers, shown);
  const canCompare = hasBaseline(system, form);

  return (
    <Form
      ref={ref}
      className="card questions"
      data-testid="questions"
      aria-label="Two questions that write a policy"
      busy={write.isPending}
      onSubmit={() => {
        setChecked(true);
        if ("answers" in reading) write.mutate(reading.answers);
      }}
    >
      <div className="in-use">
        <label>
          <span className="strong">Which version is in use?</span>
          <Select data-testid="in-use" value={form.inUse} onChoose={(inUse) => edit({ inUse })}>
            {options(others)}
            <option value={system}>{system} itself</option>
            <option value="">None yet</option>
          </Select>
        </label>
        <p className="muted small">New versions are held against it, until you ship another.</p>
      </div>
      <fieldset className="answers">
        <legend>What is good enough?</legend>
        {rate && (
          <Option {...choice("at_least")}>
            <span>
              {rate.display.label}: at least{" "}
              <input
                className="input percent"
                data-testid="bar-percent"
                aria-label="The least percentage"
                aria-invalid={isChecked && form.bar === "at_least" && "need" in reading}
                inputMode="decimal"
                value={form.percent}
                onChange={(event) => edit({ bar: "at_least", percent: event.target.value })}
              />{" "}
              %
              <span className="muted small answer-note" data-testid="bar-shown">
                The bar must be shown, not just reached.{" "}
                {shown === null
                  ? "So far there are too few results to show any."
                  : `Allowing for chance, ${rate.display.value} (${rate.display.counts}) shows at least ${Math.round(shown * 100)}%.`}
              </span>
            </span>
          </Option>
        )}
        <Option {...choice("no_worse")} disabled={!canCompare}>
          <span>
            No worse than {canCompare ? form.inUse : "the version in use"}{" "}
            <span className="muted small">
              {canCompare ? "(within a small margin)" : "(needs another version in use)"}
            </span>
          </span>
        </Option>
        <Option {...choice("strict")}>
          <span>
            The strict default{" "}
            <span className="muted small">(every run passes, and forecasts beat their baselines)</span>
          </span>
        </Option>
      </fieldset>
      {write.error && <FaultNotice fault={faultOf(write.error)} />}
      <footer>
        {isChecked && "need" in reading ? (
          <p className="field-problem" role="alert" data-testid="questions-problem">
            {reading.need}
          </p>
        ) : (
          <p className={isAbove ? "small" : "muted small"} aria-live="polite">
            {isAbove
              ? `That is more than its record shows, so ${system} would be held until more results show it.`
              : "Until you answer, the strict default applies. You can amend the policy later."}
          </p>
        )}
        <button className="button primary" data-testid="questions-submit" disabled={write.isPending || write.isSuccess}>
          Save as the policy
        </button>
      </footer>
    </Form>
  );
}
