import { useEffect, useEffectEvent, useLayoutEffect, useRef, useState } from "react";
import { flushSync } from "react-dom";

import { extentOf, offsetAt, offsetShowing, ROW_PX } from "./scrolling";

/** Scrolls through `count` rows under a sticky heading, however many. It starts again when `listingKey` changes. */
export function useScroller(count: number, listingKey: string) {
  const scroller = useRef<HTMLDivElement>(null);
  const [viewPx, setViewPx] = useState(0);
  // Both are kept, since one pixel of the scroller may span many rows.
  const [{ topPx, offsetPx }, setPosition] = useState({ topPx: 0, offsetPx: 0 });
  const extent = extentOf(count, viewPx);

  const moveTo = (wantedPx: number) => {
    if (!scroller.current) return;
    const offsetPx = Math.max(0, Math.min(wantedPx, extent.mostOffsetPx));
    scroller.current.scrollTop = Math.round(offsetPx / extent.scale);
    setPosition({ topPx: scroller.current.scrollTop, offsetPx });
  };

  // Drawn within the event, or the rows would be a frame behind the scroll bar.
  const onScroll = useEffectEvent(({ scrollTop }: HTMLElement) => {
    if (scrollTop !== topPx) flushSync(() => setPosition({ topPx: scrollTop, offsetPx: offsetAt(scrollTop, extent) }));
  });
  // Left to the browser, one notch would skip rows.
  const onWheel = useEffectEvent((element: HTMLElement, event: WheelEvent) => {
    if (event.shiftKey || event.ctrlKey) return;
    event.preventDefault();
    element.scrollLeft += event.deltaX;
    flushSync(() => moveTo(offsetPx + event.deltaY));
  });
  const toTop = useEffectEvent(() => moveTo(0));

  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element) return;
    const measure = () => setViewPx(Math.max(0, element.clientHeight - ROW_PX));
    const observer = new ResizeObserver(measure);
    const listener = () => onScroll(element);
    // The observer's first call comes a frame late, and that frame would have only a few rows.
    measure();
    observer.observe(element);
    element.addEventListener("scroll", listener);
    return () => {
      observer.disconnect();
      element.removeEventListener("scroll", listener);
    };
  }, []);

  const isScaled = extent.scale > 1;
  useEffect(() => {
    const element = scroller.current;
    if (!element || !isScaled) return;
    const listener = (event: WheelEvent) => onWheel(element, event);
    element.addEventListener("wheel", listener, { passive: false });
    return () => element.removeEventListener("wheel", listener);
  }, [isScaled]);

  useLayoutEffect(() => toTop(), [listingKey]);

  return {
    scroller,
    viewPx,
    offsetPx,
    heightPx: extent.roomPx + ROW_PX,
    /** Where row 0 would be, were it drawn. */
    originPx: topPx - offsetPx + ROW_PX,
    show: (index: number) => moveTo(offsetShowing(index, offsetPx, viewPx)),
  };
}
