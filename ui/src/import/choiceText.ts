import type { ImportOption, ImportQuestion, Inspection, Phrase, TableKind } from "../bindings";
import { capitalised, spaced } from "../controls/words";
import { columnsIn } from "./given";
import { quoted, quotedList, say } from "./phrases";
import { roleNoun } from "./questionText";

export const TABLES: Record<TableKind, string> = {
  forecasts: "Forecasts, and any outcomes",
  outcomes: "Outcomes of earlier forecasts",
  runs: "Runs of an agent on test cases",
  prices: "Prices",
  regimes: "Regimes by dated period",
  reported: "Reported figures: metric, value and n",
};

const UNITS = {
  percent: "Percents: 5 is 5%",
  fraction: "Fractions: 0.05 is 5%",
  bps: "Basis points: 500 is 5%",
  price: "Prices",
};

const VALUES: Partial<Record<string, Partial<Record<string, string>>>> = {
  unit: UNITS,
  probability_unit: UNITS,
  date_order: { dmy: "Day first: 31/12", mdy: "Month first: 12/31" },
  date_cells: { swapped: "Yes, swap them back", kept: "No, they are right" },
  stamp: {
    moment: "The price at that moment",
    session: "That day’s close",
    start: "The close of a bar that starts then",
  },
  equal_rows: { new: "New forecasts", same: "The same ones again" },
};

/** What a word can mean, for the roles that read only a few. */
export const MEANINGS: Partial<Record<string, Record<string, string>>> = {
  direction: { up: "Up", down: "Down", abstain: "No call" },
  outcome: { yes: "Yes, or up", no: "No, or down", tie: "A tie", void: "Void", pending: "Not known yet" },
  settled: { yes: "Settled", no: "Not settled yet" },
  verdict: { pass: "Pass", fail: "Fail", not_applicable: "Does not apply", unproven: "Unproven" },
  check: {
    one_passes: "1 passes, 0 fails",
    zero_passes: "0 passes, 1 fails",
    higher_is_better: "Higher is better",
    lower_is_better: "Lower is better",
  },
};

export function meaningLabel(role: string, meaning: string): string {
  return MEANINGS[role]?.[meaning] ?? meaning;
}

/** `column` is the one whose values help to judge the choice. */
export type ChoiceText = { id: string; label: Phrase[]; column?: string };

type Mapped = Extract<ImportOption, { kind: "map" }>;

function columnChoice(
  { doubt, choices }: ImportQuestion,
  choice: ImportOption[],
  { role, column }: Mapped,
  inspection: Pick<Inspection, "roles">,
): ChoiceText {
  const id = `${role}-${column || "none"}`;
  const noun = roleNoun(inspection, role);
  const isLast = choice === choices.at(-1);
  switch (doubt.kind) {
    case "whether_or_what":
      return { id, label: role === "outcome" ? say`What happened` : say`Only whether the question is settled` };
    case "repeated":
      return { id, label: column ? say`Yes, count them together` : say`No, each is its own event` };
    case "levels":
      return { id, label: say`It makes no calls, and only ranks the names` };
    case "amount":
      return { id, label: say`It is not the outcome` };
    case "unused_forecasts": {
      const columns = columnsIn(choice, role);
      return isLast
        ? { id: "only", label: say`No, only ${quotedList(columns)}` }
        : { id: "all", label: say`Yes, score all ${String(columns.length)}` };
    }
    case "reference":
      if (column === doubt.column) return { id, label: say`Yes, hold the forecasts against it`, column };
      return column ? { id, label: say`No, ${quoted(column)} is`, column } : { id, label: say`No` };
    case "unlabelled":
      if (column === doubt.column) return { id, label: say`Yes, ${quotedList(columnsIn(choice, role))}`, column };
      return column ? { id, label: say`No, ${quoted(column)} does`, column } : { id, label: say`No` };
    case "perfect":
    case "worse_than_chance":
    case "constant_outcome":
    case "mostly_late":
      // A doubt about the data ends with the choice that keeps the reading.
      if (isLast) return { id: "confirm", label: say`Yes, keep this reading` };
      if (column === "") return { id, label: say`No, the file does not hold ${noun}` };
      return { id, label: say`No, ${quoted(column)} holds ${noun}`, column };
    default:
      return column
        ? { id, label: say`${quotedList(columnsIn(choice, role))}`, column }
        : { id, label: say`No column does` };
  }
}

export function choiceText(
  question: ImportQuestion,
  choice: ImportOption[],
  inspection: Pick<Inspection, "roles">,
): ChoiceText {
  const option =
    choice.find((one) => one.kind !== "auto" && one.kind !== "table") ?? choice.find((one) => one.kind === "table");
  switch (option?.kind) {
    case undefined:
      return { id: "confirm", label: say`Yes, keep this reading` };
    case "table":
      return { id: `table-${option.table}`, label: say`${TABLES[option.table]}` };
    case "sheet":
    case "list":
      return { id: `${option.kind}-${option.name}`, label: [quoted(option.name)] };
    case "set": {
      const label = VALUES[option.role]?.[option.value] ?? capitalised(spaced(option.value));
      return { id: `${option.role}-${option.value}`, label: say`${label}` };
    }
    case "means":
      return { id: `${option.word}-${option.meaning}`, label: say`${meaningLabel(option.role, option.meaning)}` };
    case "map":
      return columnChoice(question, choice, option, inspection);
  }
}
