const digits = new Intl.NumberFormat("en-US");
const lists = new Intl.ListFormat("en-GB");

/** A plain count with its digits grouped, as the figures' own texts have them. */
export function grouped(count: number): string {
  return digits.format(count);
}

export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${grouped(count)} ${count === 1 ? noun : plural}`;
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** An identifier such as `not_applicable`, as words. */
export function spaced(identifier: string): string {
  return identifier.replaceAll("_", " ");
}

/** "a, b and c" */
export function listed(items: string[]): string {
  return lists.format(items);
}
