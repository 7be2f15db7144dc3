import { useCallback, useState } from "react";

const STEP_PX = 8;
const SETTLE_MS = 120;

/** An element's width, rounded down and debounced so that dragging the window asks for few charts. */
export function useWidth() {
  const [width, setWidth] = useState(0);
  const [measured, setMeasured] = useState(0);

  const measure = useCallback((element: HTMLElement | null) => {
    if (!element) return;
    const read = () => Math.floor(element.clientWidth / STEP_PX) * STEP_PX;
    let timer: number | undefined;
    const observer = new ResizeObserver(() => {
      setMeasured(read());
      clearTimeout(timer);
      timer = window.setTimeout(() => setWidth(read()), SETTLE_MS);
    });
    setWidth(read());
    observer.observe(element);
    return () => {
      observer.disconnect();
      clearTimeout(timer);
    };
  }, []);

  return { measure, width, resizing: measured !== width };
}
