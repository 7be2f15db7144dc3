import type { Figure, Slice } from "../bindings";
import { isPassHat } from "../runs/groups";

/** More columns of figures than this no longer fit the window. */
const MOST_COLUMNS = 5;

const USUAL_OF_CHANCES = ["brier", "calibration_slope", "calibration_bias", "auc"];

type Cell = Pick<Figure, "metric" | "value"> & { display: Pick<Figure["display"], "label"> };
type Rows = { figures: Cell[] }[];

/** Null where the rows hold different metrics in this place. */
export function commonLabel(rows: Rows, place: number): string | null {
  const labels = new Set(rows.map(({ figures }) => figures[place]?.display.label));
  return labels.size === 1 ? ([...labels][0] ?? null) : null;
}

/** The place of each column's first figure. A pair takes one column. */
export function allPlaces(rows: Rows, paired: boolean): number[] {
  return (rows[0]?.figures ?? []).map((_, place) => place).filter((place) => !paired || place % 2 === 0);
}

/** The columns that are shown unasked. Of runs: of pass^k only the strictest, and nothing that is blank throughout. */
export function usualPlaces(rows: Rows, paired: boolean): number[] {
  const all = allPlaces(rows, paired);
  const metrics = rows[0]?.figures.map(({ metric }) => metric) ?? [];
  if (metrics[0] === "brier" && all.length > MOST_COLUMNS)
    return all.filter((place) => USUAL_OF_CHANCES.some((metric) => metric === metrics[place]));
  if (metrics[0] !== "run_pass_rate") return all;
  const strictest = metrics.findLast(isPassHat);
  const isUsual = (place: number) => {
    const metric = metrics[place];
    if (!metric || metric === "pass_hat_1") return false;
    if (all.length <= MOST_COLUMNS) return true;
    return metric === strictest || ["case_pass_rate", "mean_cost", "median_latency_ms"].includes(metric);
  };
  const hasValue = (place: number) =>
    rows.some(({ figures }) => figures.slice(place, place + (paired ? 2 : 1)).some(({ value }) => value !== null));
  return all.filter((place) => place === 0 || (isUsual(place) && hasValue(place)));
}

/** Checks come sorted by kind. This says where each kind begins. */
export function startsKind(rows: Slice[], index: number): boolean {
  return rows[index]?.figures[0]?.kind !== rows[index - 1]?.figures[0]?.kind;
}

/** So that many checks of one kind do not hide the others. */
export function firstOfEachKind<R extends { figures: Pick<Figure, "kind">[] }>(rows: R[], most: number): R[] {
  const kindAt = (index: number) => rows[index]?.figures[0]?.kind;
  return rows.filter((_, index) => kindAt(index) !== kindAt(index - most));
}
