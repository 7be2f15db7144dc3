// Days are labels in the store's zone. They pass through UTC here only for calendar arithmetic.

import { counted } from "../controls/words";

export type DayRange = { from: string | null; to: string | null };

const DAY_MS = 86_400_000;

function dayAt(timeMs: number): string {
  return new Date(timeMs).toISOString().slice(0, 10);
}

export function isDay(text: string): boolean {
  if (!/^\d{4}-\d{2}-\d{2}$/.test(text)) return false;
  const timeMs = Date.parse(text);
  // Some engines read 30 February as a day in March.
  return !Number.isNaN(timeMs) && dayAt(timeMs) === text;
}

const UNITS: Partial<Record<string, string>> = { d: "day", w: "week", m: "month", y: "year" };

/** "7d" is "7 days ago". */
export function dayInWords(text: string): string {
  const [, count, letter = ""] = /^(\d{1,4})([dwmy])$/.exec(text) ?? [];
  const unit = UNITS[letter];
  return unit ? `${counted(Number(count), unit)} ago` : text;
}

/** A date, or one that moves with today. */
export function isDayOrCount(text: string): boolean {
  return isDay(text) || text === "today" || dayInWords(text) !== text;
}

/** Either end may be blank. */
export function parseRange(fromText: string, toText: string): DayRange | { problem: string } {
  const from = fromText.trim() || null;
  const to = toText.trim() || null;
  const bad = [from, to].find((day) => day !== null && !isDayOrCount(day));
  if (bad) return { problem: `“${bad}” is not a day. Write it as YYYY-MM-DD.` };
  if (from && to && isDay(from) && isDay(to) && from > to) return { problem: "The first day comes after the last." };
  return { from, to };
}

/** Counted back from the record's last day, not from today: a record may be years old. */
export function presets(lastDay: string): (DayRange & { label: string })[] {
  if (!isDay(lastDay)) return [];
  const lastDays = (days: number) => ({
    label: `Last ${days} days`,
    from: dayAt(Date.parse(lastDay) - (days - 1) * DAY_MS),
    to: lastDay,
  });
  const year = lastDay.slice(0, 4);
  return [lastDays(7), lastDays(30), lastDays(90), { label: `${year} to date`, from: `${year}-01-01`, to: lastDay }];
}

export function rangeLabel(range: DayRange): string {
  const [from, to] = [range.from, range.to].map((day) => day && dayInWords(day));
  if (from && to) return from === to ? from : `${from} to ${to}`;
  if (from) return `from ${from}`;
  return to ? `to ${to}` : "all";
}
