import type { Assignment, Inspection, RoleInfo } from "../bindings";

/** A role comes from columns or from one value for every row, never both. */
export type Source = { columns: string[]; value: string };

/** Only the roles that the person has changed. The rest follow the columns' names. */
export type Mapping = Partial<Record<string, Source>>;

/** They say where a score becomes a call, and mean nothing without one. */
const THRESHOLDS = ["bullish_at", "bearish_at"];

function namedColumns(inspection: Inspection, role: string): string[] {
  return inspection.map.filter((named) => named.role === role && named.value !== "").map(({ value }) => value);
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

/** Evidence is asked for apart. A role that a column took by its name is never hidden under "More roles". */
export function arrangeRoles(inspection: Inspection, mapping: Mapping) {
  const hasScore = sourceOf(inspection, mapping, "score").columns.length > 0;
  const thresholds = hasScore ? inspection.roles.filter(({ role }) => THRESHOLDS.includes(role)) : [];
  const plain = inspection.roles.filter(({ role }) => role !== "evidence" && !THRESHOLDS.includes(role));
  const isFirst = ({ role, common }: RoleInfo) => common || namedColumns(inspection, role).length > 0;
  const withThresholds = (role: RoleInfo) => (role.role === "score" ? [role, ...thresholds] : [role]);
  return {
    evidence: inspection.roles.find(({ role }) => role === "evidence"),
    first: plain.filter(isFirst).flatMap(withThresholds),
    more: plain.filter((role) => !isFirst(role)).flatMap(withThresholds),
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
