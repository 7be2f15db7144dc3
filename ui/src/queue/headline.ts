import { counted, grouped } from "../controls/words";

export function headline(open: number, overdue: number): string {
  if (open === 0) return "No claim waits for a person";
  const waiting = `${counted(open, "claim waits", "claims wait")} for a person`;
  if (overdue === 0) return waiting;
  return open === 1
    ? `${waiting}; it is overdue`
    : `${waiting}; ${grouped(overdue)} ${overdue === 1 ? "is" : "are"} overdue`;
}
