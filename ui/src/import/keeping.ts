export type Keeping = { label: string; paths: string[] };

const FILE = /^(?<folder>.*[\\/])[^\\/]+(?<ending>\.[^\\/.]+)$/;

function escaped(text: string): string {
  return text.replace(/[[\]*?]/g, "[$&]");
}

/** What an import can keep as a source: nothing, what was chosen, or every file like it in its folder. */
export function keepings(paths: string[]): Keeping[] {
  const { folder, ending } = FILE.exec(paths[0] ?? "")?.groups ?? {};
  const choices = [
    { label: "Read it once", paths: [] },
    { label: "Keep it current", paths },
  ];
  if (!folder || !ending) return choices;
  const pattern = `${escaped(folder)}*${escaped(ending)}`;
  return [...choices, { label: `Keep every ${ending} in its folder current`, paths: [pattern] }];
}
