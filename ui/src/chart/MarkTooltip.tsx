import { useLayoutEffect, useRef } from "react";
import { createPortal } from "react-dom";

import type { Mark } from "../bindings";
import { Figure } from "../figure/Figure";

export type Pointed = { mark: Mark; element: HTMLElement };

const GAP_PX = 8;

function within(value: number, most: number): number {
  return Math.max(GAP_PX, Math.min(value, most - GAP_PX));
}

export function MarkTooltip({ pointed }: { pointed: Pointed }) {
  const tooltip = useRef<HTMLDivElement>(null);

  useLayoutEffect(() => {
    const place = () => {
      if (!tooltip.current) return;
      const { offsetWidth: width, offsetHeight: height, style } = tooltip.current;
      const mark = pointed.element.getBoundingClientRect();
      const above = mark.top - height - GAP_PX;
      style.left = `${within(mark.left + (mark.width - width) / 2, innerWidth - width)}px`;
      style.top = `${within(above < GAP_PX ? mark.bottom + GAP_PX : above, innerHeight - height)}px`;
    };
    place();
    // Focusing a mark may scroll it into view after this has been placed.
    window.addEventListener("scroll", place, true);
    return () => window.removeEventListener("scroll", place, true);
  }, [pointed]);

  return createPortal(
    <div ref={tooltip} className="popover mark-tooltip" role="tooltip">
      <p className="strong">{pointed.mark.label}</p>
      <Figure variant="tooltip" figure={pointed.mark.figure} />
    </div>,
    document.body,
  );
}
