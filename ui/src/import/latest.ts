import { commands, type Figure, type SystemId } from "../bindings";

/** The latest of these figures' systems. The import has succeeded, so a failure here only leaves the view to choose. */
export async function latestOf(figures: Figure[]): Promise<SystemId | null> {
  const releases = await commands.releases();
  if (releases.status === "error") return null;
  const inOrder = releases.data.versions.flatMap(({ system }) => figures.find((one) => one.system === system) ?? []);
  const latest = inOrder.at(-1) ?? figures[0];
  return latest ? { dataset: latest.dataset, system: latest.system, reported: false } : null;
}
