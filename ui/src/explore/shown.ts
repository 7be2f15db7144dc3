import type { ExportRequest } from "../bindings";
import { observable } from "../controls/observable";

/** The table or the query's result that Explore has on screen, so that it can be exported or saved. */
export const shownTable = observable<ExportRequest | null>(null);
