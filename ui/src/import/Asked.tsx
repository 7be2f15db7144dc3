import { useQuery } from "@tanstack/react-query";

import { call } from "../backend/call";
import { commands } from "../bindings";
import { Icon } from "../controls/Icon";
import { Select } from "../controls/Select";
import { THRESHOLDS } from "./mapping";
import { answerOf, assuming, isAnswered, type Question } from "./questions";
import type { Props } from "./Roles";

const ANSWERS: Partial<Record<string, string>> = {
  percent: "Percents: 5 is 5%",
  fraction: "Fractions: 0.05 is 5%",
  price: "Prices",
  dmy: "Day first: 31/12",
  mdy: "Month first: 12/31",
};

const LEVELS: Partial<Record<string, string>> = { bullish_at: "Up from", bearish_at: "Down from" };

type OneProps = Props & { question: Question };

/** A question may be raised by a role that is far below it. */
function reveal(question: HTMLElement | null) {
  question?.scrollIntoView({ block: "nearest" });
}

/** A question stays once it is answered, so that the answer can be changed. */
export function Asked({ questions, ...props }: Props & { questions: Question[] }) {
  return questions.map((question) => {
    const [role = ""] = question.roles;
    const answered = isAnswered(question, props.mapping);
    return (
      <div
        key={role}
        ref={reveal}
        className="question"
        role="group"
        aria-label={question.text}
        data-testid={`question-${role}`}
        data-answered={answered}
      >
        <Icon name={answered ? "check" : "unknown"} />
        <div>
          <p className="strong">{question.text}</p>
          <p className="muted small">{question.why}</p>
          <div className="question-answers">
            {THRESHOLDS.includes(role) ? (
              <Levels question={question} {...props} />
            ) : role === "zone" ? (
              <Zone {...props} />
            ) : (
              <Choices question={question} {...props} />
            )}
          </div>
        </div>
      </div>
    );
  });
}

function Levels({ question, mapping, onChange }: OneProps) {
  const assumed = assuming([question], mapping);
  return (
    <>
      {question.roles.map((role) => (
        <label key={role} className="question-level">
          {LEVELS[role]}
          <input
            className="input"
            inputMode="decimal"
            data-testid={`set-${role}`}
            value={assumed[role]?.value ?? ""}
            onChange={({ target: { value } }) => onChange({ ...mapping, [role]: { columns: [], value } })}
          />
        </label>
      ))}
      {question.roles.some((role) => !mapping[role]) && (
        <button className="button" data-testid="answer-levels" onClick={() => onChange(assumed)}>
          Use these
        </button>
      )}
    </>
  );
}

function Zone({ mapping, onChange }: Props) {
  const zones = useQuery({ queryKey: ["import-zones"], queryFn: () => call(commands.zones()) });
  return (
    <Select
      data-testid="answer-zone"
      aria-label="Time zone"
      value={mapping.zone?.value ?? ""}
      onChoose={(value) => onChange({ ...mapping, zone: { columns: [], value } })}
    >
      <option value="">Choose a zone</option>
      {zones.data?.map((zone) => (
        <option key={zone}>{zone}</option>
      ))}
    </Select>
  );
}

function Choices({ question, inspection, mapping, onChange }: OneProps) {
  const [role = ""] = question.roles;
  const offered = question.offered[role] ?? "";
  const choices = inspection.roles.find((info) => info.role === role)?.choices.filter((one) => one in ANSWERS) ?? [];
  // Moves are doubted as percents or fractions. Only ranges can be prices.
  const fitting = choices.filter((value) => value !== "price" || offered === "");
  const answers =
    fitting.length > 0
      ? fitting.map((value) => ({
          id: value,
          value,
          label: `${ANSWERS[value] ?? value}${value === offered ? " (suggested)" : ""}`,
        }))
      : [
          { id: "yes", value: offered, label: `Yes: ${offered}` },
          { id: "no", value: "", label: "No" },
        ];
  const given = mapping[role]?.columns[0] ?? mapping[role]?.value;
  return answers.map(({ id, value, label }) => (
    <button
      key={id}
      className="button"
      data-testid={`answer-${role}-${id}`}
      aria-pressed={id === "no" ? given !== undefined && given !== offered : given === value}
      onClick={() => onChange({ ...mapping, [role]: answerOf(question, value) })}
    >
      <span className="truncated">{label}</span>
    </button>
  ));
}
