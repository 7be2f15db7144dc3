import type { Inspection, Proposed } from "../bindings";
import { sourceOf, THRESHOLDS, type Mapping, type Source } from "./mapping";
import type { DryRun } from "./usePreview";

/** What the file cannot show, put to the person. It is answered once each of its roles is in the mapping. */
export type Question = {
  roles: string[];
  text: string;
  why: string;
  /** By role. Until it is confirmed, only the preview uses it. */
  offered: Partial<Record<string, string>>;
  /** What is offered is a column, and not one value for every row. */
  isColumn?: boolean;
  /** Nothing is imported until it is answered. */
  required: boolean;
};

const TEXTS: Partial<Record<string, string>> = {
  unit: "Are the numbers percents or fractions?",
  probability_unit: "Are the chances percents or fractions?",
  date_order: "Does the day or the month come first?",
  zone: "Which time zone are the times in?",
};

/** The readers name the role that settles an ambiguity, in a problem, a warning or a hint. The first to match speaks. */
const AMBIGUITIES = [
  { role: "date_order", sign: /set date_order/, why: "Its dates can be read either way.", required: false },
  { role: "probability_unit", sign: /for percents, set unit/, why: "Some are above 1.", required: false },
  { role: "probability_unit", sign: /Set probability_unit/, why: "None is above 1.", required: false },
  { role: "unit", sign: /--set unit=/, why: "They can be read in more than one way.", required: false },
  { role: "zone", sign: /--set zone=/, why: "It decides whether some forecasts were late.", required: true },
  { role: "zone", sign: /Set the zone role/, why: "The file does not say.", required: false },
];

function doubt({ roles, remembered }: Inspection, { role, value, why, fixed }: Proposed): Question {
  const label = (roles.find((info) => info.role === role)?.label ?? role).toLowerCase();
  const text = TEXTS[role] ?? (remembered ? `Is the ${label} the same as last time?` : `Is this the ${label}?`);
  return { roles: [role], text, why, offered: { [role]: value }, isColumn: !fixed, required: true };
}

/** The doubtful proposals that still matter. A score's two levels are one question. */
export function doubts(inspection: Inspection, mapping: Mapping): Question[] {
  const has = (role: string) => sourceOf(inspection, mapping, role).columns.length > 0;
  const doubtful = inspection.proposed.filter((one) => one.doubtful);
  const levels = doubtful.filter(({ role }) => THRESHOLDS.includes(role));
  const questions = doubtful.filter((one) => !levels.includes(one)).map((one) => doubt(inspection, one));
  if (levels[0] && has("score") && !has("probability") && !has("direction")) {
    questions.unshift({
      roles: levels.map(({ role }) => role),
      text: "At what score is a call up, or down?",
      why: levels[0].why,
      offered: Object.fromEntries(levels.map(({ role, value }) => [role, value])),
      required: true,
    });
  }
  return questions;
}

/** What a dry run found that it could read in more than one way. */
export function ambiguities({ roles }: Inspection, dryRun: DryRun | undefined): Question[] {
  const problems = (dryRun?.report ?? dryRun?.fault)?.problems.listed ?? [];
  const said = [...problems.map(({ expected }) => expected), ...(dryRun?.report?.warnings ?? []), dryRun?.fault?.hint];
  const found = AMBIGUITIES.filter(
    ({ role, sign }) => roles.some((info) => info.role === role) && said.some((text) => sign.test(text ?? "")),
  );
  return withNew(
    [],
    found.map(({ role, why, required }) => ({ roles: [role], text: TEXTS[role] ?? role, why, offered: {}, required })),
  );
}

/** No role is asked about twice. The same array where nothing is new. */
export function withNew(asked: Question[], found: Question[]): Question[] {
  return found.reduce((all, question) => {
    const same = all.find(({ roles }) => roles[0] === question.roles[0]);
    if (!same) return [...all, question];
    return question.required && !same.required ? all.map((one) => (one === same ? question : one)) : all;
  }, asked);
}

export function isAnswered({ roles }: Question, mapping: Mapping): boolean {
  // A name may be declined. A unit, a level or a zone has no "none".
  const needsValue = (role: string) => role in TEXTS || THRESHOLDS.includes(role);
  return roles.every((role) => {
    const source = mapping[role];
    return source !== undefined && (!needsValue(role) || source.value.trim() !== "" || source.columns.length > 0);
  });
}

export function answerOf({ isColumn }: Question, value: string): Source {
  return isColumn && value !== "" ? { columns: [value], value: "" } : { columns: [], value };
}

/** The mapping with what is offered in place of each missing answer. */
export function assuming(questions: Question[], mapping: Mapping): Mapping {
  const offered = questions.flatMap((question) =>
    Object.entries(question.offered).map(([role, value = ""]): [string, Source] => [role, answerOf(question, value)]),
  );
  return {
    ...Object.fromEntries(offered),
    ...mapping,
  };
}
