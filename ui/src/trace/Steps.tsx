import { useMemo, useState } from "react";

import type { Step } from "../bindings";
import { capitalised, counted, grouped } from "../controls/words";
import { LongText } from "./LongText";
import { Paged } from "./Paged";

export function Steps({ steps }: { steps: Step[] }) {
  const [errorsOnly, setErrorsOnly] = useState(false);
  const numbered = useMemo(() => steps.map((step, index) => ({ step, number: index + 1 })), [steps]);
  if (steps.length === 0) return <p className="muted">No steps were recorded.</p>;
  const errors = numbered.filter(({ step }) => step.error !== null);
  const tools = errors.length > 0 && errors.length < steps.length && (
    <button className="link small" data-testid="run-errors" onClick={() => setErrorsOnly(!errorsOnly)}>
      {errorsOnly ? "Show every step" : `Show only the ${counted(errors.length, "error")}`}
    </button>
  );
  return (
    <Paged
      noun="steps"
      title={`Trace, ${counted(steps.length, "step")}`}
      items={errorsOnly ? errors : numbered}
      tools={tools}
    >
      {({ step, number }) => <StepLine key={number} step={step} number={number} />}
    </Paged>
  );
}

function StepLine({ step, number }: { step: Step; number: number }) {
  const isTool = step.kind === "tool";
  return (
    <li data-testid="run-step" data-kind={step.kind}>
      <span className="step-number muted small">{number}</span>
      <div>
        <p className="step-head">
          <span className="step-kind">{capitalised(step.kind)}</span>
          {step.name && (
            <span className="truncated step-name" title={step.name}>
              {step.name}
            </span>
          )}
          <span className="step-time muted small" title={step.at ?? undefined}>
            {step.duration_ms === null ? step.at : `${grouped(step.duration_ms)} ms`}
          </span>
        </p>
        {step.arguments && <Piece name="Arguments" text={step.arguments} />}
        {step.text &&
          (isTool ? (
            <Piece name="Result" text={step.text} />
          ) : (
            <LongText text={step.text} code={step.kind === "note"} />
          ))}
        {step.error !== null && <Piece name="Error" text={step.error} />}
      </div>
    </li>
  );
}

function Piece({ name, text }: { name: "Arguments" | "Result" | "Error"; text: string }) {
  return (
    <div className="step-piece" data-error={name === "Error"}>
      <span className="small">{name}</span>
      <LongText text={text} code />
    </div>
  );
}
