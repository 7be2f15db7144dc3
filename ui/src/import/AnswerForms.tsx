import { useState, type ReactNode } from "react";

import { useZones } from "../backend/reading";
import type { ImportOption } from "../bindings";
import { Form } from "../controls/Form";
import { Select } from "../controls/Select";
import { amountAnswer, COMPARISONS, hasThreshold, levelsAnswer, valueIn } from "./answers";
import { Choices, isSameAnswer, type AnswerProps } from "./Choices";
import { samplesOf } from "./mapping";

type FormProps = AnswerProps & {
  /** Null until the fields make an answer. */
  draft: ImportOption[] | null;
  testId: string;
  submit: string;
  children: ReactNode;
};

/** What is typed becomes the answer only when it is submitted, so that no example is taken unseen. */
function AnswerForm({ draft, answer, onAnswer, testId, submit, children }: FormProps) {
  return (
    <Form
      className="question-answers"
      onSubmit={() => {
        if (draft) onAnswer(draft);
      }}
    >
      {children}
      <button
        className="button"
        data-testid={testId}
        disabled={draft === null}
        aria-pressed={draft !== null && isSameAnswer(answer, draft)}
      >
        {submit}
      </button>
    </Form>
  );
}

type NumberProps = { label: string; testId: string; value: string; onEdit: (value: string) => void };

function NumberInput({ label, testId, value, onEdit }: NumberProps) {
  return (
    <input
      className="input question-number"
      inputMode="decimal"
      aria-label={label}
      data-testid={testId}
      value={value}
      onChange={(event) => onEdit(event.target.value)}
    />
  );
}

type ColumnProps = AnswerProps & { column: string };

function Examples({ inspection, column }: ColumnProps) {
  const samples = samplesOf(inspection, column);
  return samples !== "" && <p className="question-examples muted small truncated">Such as {samples}</p>;
}

export function LevelsForm(props: ColumnProps) {
  const start = props.answer ?? props.question.choices[0];
  const none = props.question.choices[1];
  const [up, setUp] = useState(valueIn(start, "bullish_at") ?? "");
  const [down, setDown] = useState(valueIn(start, "bearish_at") ?? "");
  return (
    <>
      <Examples {...props} />
      <AnswerForm {...props} draft={levelsAnswer(up, down)} testId="answer-levels" submit="Use these">
        Up from <NumberInput label="Up from" testId="set-bullish_at" value={up} onEdit={setUp} />
        Down from <NumberInput label="Down from" testId="set-bearish_at" value={down} onEdit={setDown} />
      </AnswerForm>
      {none && <Choices {...props} only={[none]} />}
    </>
  );
}

export function AmountForm(props: ColumnProps) {
  const [comparison, setComparison] = useState(">");
  const [limit, setLimit] = useState("");
  const draft = amountAnswer(props.question, comparison, limit);
  return (
    <>
      <Examples {...props} />
      <AnswerForm {...props} draft={draft} testId="answer-amount" submit="Use this">
        Yes when it is
        <Select data-testid="amount-comparison" aria-label="Comparison" value={comparison} onChoose={setComparison}>
          {Object.entries(COMPARISONS).map(([sign, words]) => (
            <option key={sign} value={sign}>
              {words}
            </option>
          ))}
        </Select>
        <NumberInput label="Amount" testId="amount-limit" value={limit} onEdit={setLimit} />
      </AnswerForm>
      <Choices {...props} only={props.question.choices.filter((choice) => !hasThreshold(choice))} />
    </>
  );
}

export function ZoneForm({ answer, onAnswer }: AnswerProps) {
  const zones = useZones();
  return (
    <div className="question-answers">
      <Select
        data-testid="answer-zone"
        aria-label="Time zone"
        value={valueIn(answer, "zone") ?? ""}
        onChoose={(value) => onAnswer([{ kind: "set", role: "zone", value }])}
      >
        <option value="" disabled>
          Choose a zone
        </option>
        {zones.data?.map((zone) => (
          <option key={zone}>{zone}</option>
        ))}
      </Select>
    </div>
  );
}

export function PoolingForm(props: AnswerProps) {
  const { question, answer, onAnswer } = props;
  const [role, setRole] = useState("dataset");
  const [name, setName] = useState(valueIn(question.choices.flat(), "dataset") ?? "");
  const draft: ImportOption[] | null = name.trim() === "" ? null : [{ kind: "set", role, value: name.trim() }];
  // The last choice files them under the name that the earlier rows have.
  const same = question.choices.at(-1) ?? [];
  return (
    <>
      <AnswerForm {...props} draft={draft} testId="answer-pooling" submit="Use this">
        <Select data-testid="pooling-role" aria-label="How they differ" value={role} onChoose={setRole}>
          <option value="dataset">No, another dataset</option>
          <option value="system">No, another system</option>
        </Select>
        <input
          className="input question-name"
          aria-label="Its name"
          placeholder="Its name"
          data-testid="pooling-name"
          spellCheck={false}
          value={name}
          onChange={(event) => setName(event.target.value)}
        />
      </AnswerForm>
      <div className="question-answers">
        <button
          className="button"
          data-testid="answer-pooling-same"
          aria-pressed={isSameAnswer(answer, same)}
          onClick={() => onAnswer(same)}
        >
          Yes, they are from the same source
        </button>
      </div>
    </>
  );
}
