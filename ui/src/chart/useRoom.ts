import { useEffect, useState, type RefObject } from "react";

const STEP_PX = 16;
const MARGIN_PX = 16;

/** The height between the foot of an element and the foot of the window, with the page at its top. */
export function useRoom(above: RefObject<HTMLElement | null>, isLimited: boolean): number | null {
  const [room, setRoom] = useState<number | null>(null);
  useEffect(() => {
    const element = above.current;
    const page = above.current?.closest(".page");
    if (!isLimited || !element || !page?.firstElementChild) return;
    const observer = new ResizeObserver(() => {
      const left = window.innerHeight - element.getBoundingClientRect().bottom - page.scrollTop - MARGIN_PX;
      setRoom(Math.max(0, Math.floor(left / STEP_PX) * STEP_PX));
    });
    observer.observe(page);
    observer.observe(page.firstElementChild);
    return () => observer.disconnect();
  }, [above, isLimited]);
  return room;
}
