import type { Assignment, Inspection, RoleInfo } from "../bindings";

/** A role comes from columns or from one value for every row, never both. */
export type Source = { columns: string[]; value: string };

/** The roles that were proposed, or that the person has changed. The rest follow the columns' names. */
export type Mapping = Partial<Record<string, Source>>;

/** They say where a score becomes a call, and mean nothing without one. */
export const THRESHOLDS = ["bullish_at", "bearish_at"];

const CUTOFF = "knowledge_cutoff";

const NAMES = ["system", "dataset"];

function namedColumns(inspection: Inspection, role: string): string[] {
  return inspection.map.filter((named) => named.role === role && named.value !== "").map(({ value }) => value);
}

/** Where the dialog starts. What is doubtful is left out, and asked. */
export function proposedMapping({ proposed }: Inspection): Mapping {
  const mapping: Mapping = {};
  for (const { role, value, fixed } of proposed.filter(({ doubtful }) => !doubtful)) {
    const columns = [...(mapping[role]?.columns ?? []), value].filter((column) => column !== "");
    mapping[role] = fixed ? { columns: [], value } : { columns, value: "" };
  }
  return mapping;
}

/** Why a role was proposed, for as long as it is as proposed. */
export function whyProposed(inspection: Inspection, mapping: Mapping, role: string): string | undefined {
  const isKept = JSON.stringify(mapping[role]) === JSON.stringify(proposedMapping(inspection)[role]);
  if (!isKept || inspection.remembered) return undefined;
  return inspection.proposed.find((one) => one.role === role && !one.doubtful)?.why;
}

export function sourceOf(inspection: Inspection, mapping: Mapping, role: string): Source {
  return mapping[role] ?? { columns: namedColumns(inspection, role), value: "" };
}

/** The blank choice clears a role of one column; where several may take it, it is only the prompt. */
export function withColumn(source: Source, role: RoleInfo, column: string): Source {
  if (column === "") return role.several ? source : { ...source, columns: [] };
  return { columns: role.several ? [...new Set([...source.columns, column])] : [column], value: "" };
}

export function withoutColumn(source: Source, column: string): Source {
  return { ...source, columns: source.columns.filter((other) => other !== column) };
}

export function withValue(source: Source, value: string): Source {
  return { columns: value === "" ? source.columns : [], value };
}

/**
 * Whose rows they are is asked apart, as are the levels in `asked`. The roles that the file began with come first, and
 * none moves as it is changed.
 */
export function arrangeRoles(inspection: Inspection, mapping: Mapping, asked: string[] = []) {
  const hasScore = sourceOf(inspection, mapping, "score").columns.length > 0;
  const unasked = inspection.roles.filter(({ role }) => !(THRESHOLDS.includes(role) && asked.includes(role)));
  const thresholds = hasScore ? unasked.filter(({ role }) => THRESHOLDS.includes(role)) : [];
  // A replay cannot ship without its cutoff, so there it is asked beside the class.
  const isReplay = sourceOf(inspection, mapping, "evidence").value === "replay";
  const cutoff = isReplay ? inspection.roles.find(({ role }) => role === CUTOFF) : undefined;
  const plain = unasked.filter(
    ({ role }) => role !== "evidence" && role !== cutoff?.role && !NAMES.includes(role) && !THRESHOLDS.includes(role),
  );
  const isFound = ({ role }: RoleInfo) =>
    namedColumns(inspection, role).length > 0 || inspection.proposed.some((one) => one.role === role);
  const rest = plain.filter((role) => !isFound(role));
  const withThresholds = (role: RoleInfo) => (role.role === "score" ? [role, ...thresholds] : [role]);
  return {
    evidence: inspection.roles.find(({ role }) => role === "evidence"),
    cutoff,
    names: inspection.roles.filter(({ role }) => NAMES.includes(role)),
    first: [...plain.filter(isFound), ...rest.filter(({ common }) => common)].flatMap(withThresholds),
    more: rest.filter(({ common }) => !common).flatMap(withThresholds),
  };
}

/** The flags that the command line would need: unchanged roles are left to each file's own column names. */
export function assignments(inspection: Inspection, mapping: Mapping): { map: Assignment[]; set: Assignment[] } {
  const hasScore = sourceOf(inspection, mapping, "score").columns.length > 0;
  const map: Assignment[] = [];
  const set: Assignment[] = [];
  for (const { role } of inspection.roles) {
    const source = mapping[role];
    if (!source || (THRESHOLDS.includes(role) && !hasScore)) continue;
    const value = source.value.trim();
    if (value !== "") set.push({ role, value });
    else if (source.columns.length > 0) map.push(...source.columns.map((column) => ({ role, value: column })));
    else if (namedColumns(inspection, role).length > 0) map.push({ role, value: "" });
  }
  return { map, set };
}
