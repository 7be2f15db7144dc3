import { useEffect } from "react";

/** From there the arrows scroll the view, and Tab enters it. */
export function focusView() {
  (document.querySelector<HTMLElement>(".page") ?? document.querySelector("main"))?.focus();
}

/** What had the focus may have gone with the last thing shown, which would leave the keyboard nowhere. */
export function useViewFocus(shown: unknown) {
  useEffect(() => {
    if (document.activeElement === document.body) focusView();
  }, [shown]);
}
