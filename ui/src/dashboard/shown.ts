import type { Query } from "../bindings";
import { observable } from "../controls/observable";

/** The dashboard on screen, so that its figures can be exported. As state of the app, it would draw each one twice. */
export const shownQuery = observable<Query | null>(null);
