import type { Doubt, Inspection, Phrase } from "../bindings";
import { counted, grouped } from "../controls/words";
import { roleLabel } from "./mapping";
import { quoted, quotedList, say } from "./phrases";

const ROLE_NOUNS: Partial<Record<string, string>> = {
  probability: "the forecast’s chance",
  direction: "the call, up or down",
  confidence: "how sure the call was",
  outcome: "what happened",
  change: "the move that followed",
  observed: "the value that was seen",
  estimate: "a number that was forecast",
  chance: "the chances of the outcomes",
  odds: "the odds on the outcomes",
  outcome_label: "which outcome happened",
  settled: "whether the question is settled",
  made_at: "when the forecast was made",
  due_at: "when the question fell due",
  closes_at: "the deadline for forecasts",
  known_at: "when the outcome became known",
  system: "who or what made each row",
  subject: "what each row is about",
  plan: "the skills that were called",
  expected: "the skill that should be called",
};

/** It completes "This column holds…". */
export function roleNoun(inspection: Pick<Inspection, "roles">, role: string): string {
  return ROLE_NOUNS[role] ?? `the ${roleLabel(inspection, role).toLowerCase()}`;
}

/** The question, and why it is asked. */
export function questionText(doubt: Doubt, inspection: Pick<Inspection, "roles">): [ask: Phrase[], why: Phrase[]] {
  switch (doubt.kind) {
    case "sheet":
      return [say`Which sheet do you want to import?`, say`Several hold a table.`];
    case "list":
      return [say`Which list do you want to import?`, say`The document holds several lists of rows.`];
    case "table_kind":
      return [say`What does this file hold?`, say`Its columns fit more than one kind of table.`];
    case "rivals":
      return [
        say`Which column holds ${roleNoun(inspection, doubt.role)}?`,
        say`The headings and values do not settle it.`,
      ];
    case "unlabelled":
      return [
        say`Does ${quoted(doubt.column)} hold ${roleNoun(inspection, doubt.role)}?`,
        say`Its values fit, but its heading does not settle it.`,
      ];
    case "whether_or_what":
      return [
        say`What does ${quoted(doubt.column)} say?`,
        say`A “no” there may mean that it did not happen, or that nobody knows yet.`,
      ];
    case "unpaired":
      return [
        say`Which chance does the outcome belong to?`,
        say`The chances are of different results, and one column says what happened.`,
      ];
    case "amount":
      return [
        say`Which amounts of ${quoted(doubt.column)} count as yes?`,
        say`The forecasts are scored against yes or no, and this column holds amounts.`,
      ];
    case "unit":
      return [
        say`What unit is ${quoted(doubt.column)} in?`,
        say`It has bare numbers, such as ${quoted(doubt.example)}.`,
      ];
    case "levels":
      return [
        say`At what score is a call up, or down?`,
        say`${quoted(doubt.column)} is a score. Between the two levels it makes no call.`,
      ];
    case "word":
      return [
        say`What does ${quoted(doubt.word)} mean?`,
        say`It is in ${counted(doubt.rows, "row")} of ${quoted(doubt.column)}.`,
      ];
    case "date_order":
      return [
        say`Does the day or the month come first?`,
        say`Its dates, such as ${quoted(doubt.example)}, can be read either way.`,
      ];
    case "date_order_changed": {
      const [before, now] = doubt.was_day_first ? ["day", "month"] : ["month", "day"];
      return [
        say`Does the day or the month come first in ${quoted(doubt.example)}?`,
        say`The last file with these columns had the ${before} first, and this one seems to have the ${now} first.`,
      ];
    }
    case "swapped_dates":
      return [
        say`Did the spreadsheet swap days and months in ${quoted(doubt.column)}?`,
        say`It took some for dates, such as ${quoted(doubt.cell)}, and left others as text, such as ${quoted(doubt.text)}.`,
      ];
    case "zone":
      return [
        say`Which time zone are the times in?`,
        say`In ${counted(doubt.rows, "row")} it decides whether the forecast was late.`,
      ];
    case "midnight_prices":
      return [
        say`What is the price at ${quoted(doubt.example)}?`,
        say`A price stamped at midnight may close that day, or the day before.`,
      ];
    case "perfect":
      return [
        say`Is ${quoted(doubt.forecast)} really never wrong?`,
        say`It agrees with ${quoted(doubt.outcome)} in all ${counted(doubt.rows, "row")}, so one may have been made from the other.`,
      ];
    case "worse_than_chance":
      return [
        say`Should ${quoted(doubt.forecast)} be scored against ${quoted(doubt.outcome)}?`,
        say`Over ${counted(doubt.rows, "row")} it does far worse than a coin, so they may be about different things.`,
      ];
    case "constant_outcome":
      return [
        say`Does ${quoted(doubt.outcome)} hold what happened?`,
        say`It is the same in every row, and another column of yes and no varies.`,
      ];
    case "mostly_late":
      return [
        say`Were most of these forecasts made too late?`,
        say`In ${grouped(doubt.late)} of ${counted(doubt.rows, "row")}, ${quoted(doubt.made_at)} is not before ${quoted(doubt.deadline)}. Late forecasts are not scored.`,
      ];
    case "repeated":
      return [
        say`Are rows with the same ${quoted(doubt.column)} about one event?`,
        say`${counted(doubt.rows, "question")} share ${counted(doubt.groups, "value")} of it, each with one outcome. Counted apart, they would look like more evidence than they are.`,
      ];
    case "unused_forecasts":
      return [
        doubt.columns.length === 1
          ? say`Is ${quotedList(doubt.columns)} a forecast too?`
          : say`Are ${quotedList(doubt.columns)} forecasts too?`,
        say`Each column of forecasts is scored as a system of its own.`,
      ];
    case "reference":
      return [
        say`Is ${quoted(doubt.column)} the market’s forecast, or the consensus?`,
        say`If so, each finding says whether the forecasts beat it.`,
      ];
    case "check_direction":
      return [
        say`Which way is good for the check ${quoted(doubt.check)}?`,
        say`It may count something bad. The answer is kept for this dataset.`,
      ];
    case "pooling":
      return [
        say`Do these belong with the unnamed rows in the store?`,
        say`Those came from ${quotedList(doubt.earlier)}, and share no question with this file.`,
      ];
    case "equal_rows":
      return [
        say`Are these new forecasts, or ones that you imported before?`,
        say`Nothing names or dates them, and the store has ${counted(doubt.rows, "row")} just like them.`,
      ];
  }
}
