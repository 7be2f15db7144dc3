import type { RowColumn } from "../bindings";
import { observable } from "../controls/observable";

/** The Forecasts view's list, so that an export can start from its columns and own up to leaving out its search. */
export const shownList = observable<{ search: string; columns: RowColumn[] } | null>(null);
