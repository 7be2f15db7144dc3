/** The readers say which flag settles a thing. In the dialog a question or a role does, so the flag is left unsaid. */
export function withoutFlags(text: string): string {
  return text
    .replace(/^Give the role \(--.*/s, "Give the role under “Which column is which?”")
    .replace(/ \((for percents, )?set (unit|date_order) to [a-z ]+\)$/, "")
    .replace(/ ?Say (which it is|what they are): --set [\w=, ]+\.$/, "");
}
