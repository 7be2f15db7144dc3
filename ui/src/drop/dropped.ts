export type Dropped =
  { act: "open"; path: string } | { act: "import"; paths: string[] } | { act: "refuse"; why: string };

export type Setting = {
  /** Why nothing can be written, if that is so. */
  readOnly: string | null;
  /** A dialog is open, or other work is under way. */
  occupied: boolean;
};

/** What dropping these would do. Null for a drag that holds no files, such as one of text. */
export function dropped(paths: string[], { readOnly, occupied }: Setting): Dropped | null {
  if (paths.length === 0) return null;
  if (occupied) return { act: "refuse", why: "Finish or close what is open first." };
  const store = paths.find((path) => path.toLowerCase().endsWith(".backsight"));
  if (store !== undefined) {
    return paths.length === 1 ? { act: "open", path: store } : { act: "refuse", why: "Drop a store by itself." };
  }
  return readOnly === null ? { act: "import", paths } : { act: "refuse", why: readOnly };
}

export function nameOf(paths: string[]): string {
  return paths[0]?.split(/[\\/]/).findLast(Boolean) ?? "";
}
