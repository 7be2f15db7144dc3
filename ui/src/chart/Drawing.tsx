import { memo, useLayoutEffect, useRef, useState, type KeyboardEvent } from "react";

import { useReading } from "../backend/reading";
import type { Chart, Mark } from "../bindings";
import { hasRows } from "../figure/basis";
import { copySentence } from "../figure/CopySentence";
import { spoken } from "../figure/Figure";
import { sentenceOf } from "../figure/sentence";
import { drillInto, useOpenRows } from "../rows/drill";
import { MarkTooltip, type Pointed } from "./MarkTooltip";
import { markAfterKey } from "./navigation";

/** The chart's SVG, with a button over each mark. The chart is one tab stop. */
export function Drawing({ chart }: { chart: Chart }) {
  const picture = useRef<HTMLDivElement>(null);
  const [visited, setVisited] = useState(0);
  const [pointed, setPointed] = useState<Pointed | null>(null);
  const stop = Math.min(visited, chart.marks.length - 1);
  const { filter } = useReading();
  const opensRows = chart.marks.some(({ figure }) => hasRows(figure));

  // Inline rather than in an <img>, which could not use the page's font.
  useLayoutEffect(() => {
    const svg = new DOMParser().parseFromString(chart.svg, "image/svg+xml").documentElement;
    picture.current?.replaceChildren(document.importNode(svg, true));
  }, [chart.svg]);

  const onKeyDown = (event: KeyboardEvent<HTMLElement>) => {
    if (event.key === "Escape") setPointed(null);
    const mark = chart.marks[stop];
    if (mark && (event.ctrlKey || event.metaKey) && event.key.toLowerCase() === "c") {
      event.preventDefault();
      void copySentence(sentenceOf(mark.figure, filter));
    }
    const next = markAfterKey(chart.marks, stop, event.key);
    if (next === null) return;
    event.preventDefault();
    event.currentTarget.querySelectorAll("button")[next]?.focus();
  };

  return (
    <div className="drawing" style={{ width: chart.width, height: chart.height }}>
      <div ref={picture} role="img" aria-label={chart.alt} />
      <div
        role="group"
        aria-label={`Marks. Arrow keys move between them${opensRows ? ", and Enter opens the rows" : ""}.`}
        onKeyDown={onKeyDown}
      >
        {chart.marks.map((mark, index) => (
          <MarkButton
            key={index}
            mark={mark}
            index={index}
            isStop={index === stop}
            onVisit={setVisited}
            onPoint={setPointed}
          />
        ))}
      </div>
      {pointed && chart.marks.includes(pointed.mark) && <MarkTooltip pointed={pointed} />}
    </div>
  );
}

type MarkProps = {
  mark: Mark;
  index: number;
  isStop: boolean;
  onVisit: (index: number) => void;
  onPoint: (pointed: Pointed | null) => void;
};

// A heat map has hundreds of these, and every hover draws their parent again.
const MarkButton = memo(function MarkButton({ mark, index, isStop, onVisit, onPoint }: MarkProps) {
  const openRows = useOpenRows();
  return (
    <button
      className="mark"
      data-testid="mark"
      aria-label={`${mark.label}, ${spoken(mark.figure)}`}
      aria-disabled={!hasRows(mark.figure) || undefined}
      tabIndex={isStop ? 0 : -1}
      style={{ left: mark.x, top: mark.y, width: mark.width, height: mark.height }}
      onPointerEnter={(event) => onPoint({ mark, element: event.currentTarget })}
      onPointerLeave={() => onPoint(null)}
      onFocus={(event) => {
        onVisit(index);
        onPoint({ mark, element: event.currentTarget });
      }}
      onBlur={() => onPoint(null)}
      onClick={() => {
        if (!hasRows(mark.figure)) return;
        onPoint(null);
        openRows(drillInto(mark.figure, mark.part, mark.figure.display.counts, mark.label));
      }}
    />
  );
});
