const FLAG_IN_BRACKETS =
  / \((?:or )?--(?:skip-bad|correct|amend|sheet|source|dataset|system|round|client|set|unsettle|audience|map|tell-clients)\b[^()]*\)/g;

const IN_THE_WINDOW: [string | RegExp, string][] = [
  [/^Give the role \(--.*/s, "Give the role under “Which column is which?”"],
  [/ \((for percents, )?set (unit|date_order) to [a-z ]+\)$/, ""],
  [/ ?Say (which it is|which they are|what they are): --set [\w=, ]+\.$/, ""],
  [/: --map \w+=COLUMN\.$/, "."],
  [FLAG_IN_BRACKETS, ""],
  ["`backsight examples FOLDER`", "“Save the example suites…”"],
  ["`backsight show record`", "Record"],
  ["`backsight show decisions`", "Readiness"],
  ["`backsight show queue`", "Queue"],
  ["`backsight show clients`", "Clients"],
  ["`backsight show reviews`", "Graders"],
  ["with `backsight levels`", "in Market"],
  ["with `backsight team grant`", "under Team in Record"],
  [", with `backsight team setup`", ""],
  ["`backsight checkpoint` printed", "Record showed"],
];

/** The backend's advice names flags and subcommands. Here a control does each of those jobs. */
export function withoutFlags(text: string): string {
  return IN_THE_WINDOW.reduce((said, [cli, here]) => said.replace(cli, here), text);
}
