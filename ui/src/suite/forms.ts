import type { CheckRequest, EvidenceClass, Filter, RunRequest } from "../bindings";

/** Both forms start blank, and only a person fills them: no store or file may suggest a command. */
export const BLANK_RUN = {
  suite: "",
  profile: "",
  program: "",
  arguments: "",
  system: "",
  trials: "",
  timeout: "",
  costCap: "",
  jobs: "",
  round: "",
  evidence: null as EvidenceClass | null,
  configuration: "",
};
export const BLANK_CHECK = { suite: "", profile: "", check: "", program: "", arguments: "", again: false };

export type RunForm = typeof BLANK_RUN;
export type CheckForm = typeof BLANK_CHECK;

/** A request, or what the form still needs. */
export type Reading<R> = { request: R; need?: never } | { request?: never; need: string };

const WHOLE = /^\d{1,9}$/;
const DECIMAL = /^(\d{1,15}\.?\d*|\.\d+)$/;

/** Only the shape is checked here. The ranges are Rust's. */
const NUMBERS = {
  trials: { shape: WHOLE, need: "Trials must be a whole number." },
  timeout: { shape: DECIMAL, need: "The timeout must be a number." },
  costCap: { shape: DECIMAL, need: "The cost cap must be a number." },
  jobs: { shape: WHOLE, need: "Jobs must be a whole number." },
};
export type NumberField = keyof typeof NUMBERS;

export function isMisshapen(field: NumberField, text: string): boolean {
  return text.trim() !== "" && !NUMBERS[field].shape.test(text.trim());
}

const given = (text: string) => text.trim() || null;
const number = (text: string) => (text.trim() === "" ? null : Number(text));

/** Each line that is not blank is one argument, exactly as typed. */
export function commandOf(program: string, lines: string): string[] {
  return [program.trim(), ...lines.split(/\r?\n/).filter((line) => line.trim() !== "")];
}

export function readRun(form: RunForm): Reading<RunRequest> {
  const suite = given(form.suite);
  if (suite === null) return { need: "Choose a suite." };
  if (given(form.program) === null) return { need: "Name the agent’s program." };
  if (form.evidence === null) return { need: "Choose the kind of evidence." };
  const wrong = (Object.keys(NUMBERS) as NumberField[]).find((field) => isMisshapen(field, form[field]));
  if (wrong) return { need: NUMBERS[wrong].need };
  return {
    request: {
      suite,
      profile: given(form.profile),
      command: commandOf(form.program, form.arguments),
      system: given(form.system),
      round: given(form.round),
      trials: number(form.trials),
      timeout_s: number(form.timeout),
      cost_cap: number(form.costCap),
      jobs: number(form.jobs),
      evidence: form.evidence,
      configuration: given(form.configuration),
    },
  };
}

export function readCheck(form: CheckForm, filter: Filter): Reading<CheckRequest> {
  const check = given(form.check);
  const program = given(form.program);
  if (check === null && (program ?? given(form.arguments)) !== null) return { need: "Name the grader’s check." };
  if (check !== null && program === null) return { need: "Name the grader’s program." };
  const grader = check === null ? null : { check, command: commandOf(form.program, form.arguments), again: form.again };
  return { request: { suite: given(form.suite), profile: given(form.profile), filter, grader } };
}
