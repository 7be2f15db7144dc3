import { METRICS, type Metric } from "../bindings";

/** It is written, and typed, as a percentage from 0 to 100. */
export function isShare(metric: Metric): boolean {
  return METRICS[metric].unit === "share" && METRICS[metric].range === "zero_to_one";
}

export function isDuration(metric: Metric): boolean {
  return METRICS[metric].unit === "milliseconds";
}
