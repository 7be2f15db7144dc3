import type { Figure, Filter } from "../bindings";
import { capitalised, spaced } from "../controls/words";
import { filterInWords } from "../filter/words";
import { hasRows } from "./basis";
import { isTimed } from "./timed";

function stopped(text: string): string {
  return /[.!?]$/.test(text) ? text : `${text}.`;
}

/** A figure for an email or a slide: what it is of, its counts, its evidence, its claim and every limit. */
export function sentenceOf(figure: Figure, filter: Filter): string {
  const { display, claim, interval } = figure;
  const scope = [
    figure.dataset !== "default" && figure.dataset,
    ...Object.entries(figure.group).map((entry) => entry.join(" ")),
    filterInWords(filter),
  ].filter(Boolean);
  const subject = [
    display.label,
    figure.system && !display.label.includes(figure.system) && `of ${figure.system}`,
    scope.length > 0 && `(${scope.join("; ")})`,
  ];
  const reading = [
    figure.k === null ? `${display.value} over ${display.counts}` : `${display.counts}, ${display.value}`,
    interval && display.interval && `(${Math.round(interval.level * 100)}% interval ${display.interval})`,
  ];
  const evidence = [
    figure.evidence_class,
    isTimed(figure) && figure.timing,
    hasRows(figure) ? figure.standing : "reported, not recomputed",
  ];
  return [
    `${subject.filter(Boolean).join(" ")}: ${reading.filter(Boolean).join(" ")}`,
    figure.why,
    `${capitalised(spaced(claim.finding))}: ${claim.text}`,
    `Evidence: ${evidence.filter(Boolean).join(", ")}`,
    claim.limits.length > 0 && `Limits: ${claim.limits.map(stopped).join(" ")}`,
  ]
    .flatMap((part) => (part ? [stopped(part)] : []))
    .join(" ");
}
