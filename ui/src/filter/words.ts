import type { Filter } from "../bindings";
import { filteredDimensions, valuesOf } from "./filter";

/** "system is a or b; from 2024-01-01", or null for no filter. */
export function filterInWords(filter: Filter): string | null {
  const parts = [
    ...filteredDimensions(filter).map((name) => `${name} is ${valuesOf(filter, name).join(" or ")}`),
    filter.from && `from ${filter.from}`,
    filter.to && `to ${filter.to}`,
    filter.last_only && "each question’s last forecast",
  ];
  return parts.filter(Boolean).join("; ") || null;
}
