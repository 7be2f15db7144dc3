const MOST_CHARACTERS = 360;
const MOST_LINES = 5;

/** The opening of a text: the whole of it where cutting would hide next to nothing. */
export function excerpt(text: string): string {
  const lines = text.slice(0, MOST_CHARACTERS * 1.25).split("\n");
  if (text.length <= MOST_CHARACTERS * 1.25 && lines.length <= MOST_LINES + 1) return text;
  return part(lines.slice(0, MOST_LINES).join("\n"), 0, MOST_CHARACTERS);
}

/** A slice that never parts the two halves of one character. Consecutive parts add up to the text. */
export function part(text: string, offset: number, size: number): string {
  const whole = (at: number) => (/[\udc00-\udfff]/.test(text.charAt(at)) && at > 0 ? at - 1 : at);
  return text.slice(whole(offset), whole(offset + size));
}
