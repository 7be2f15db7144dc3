import { useRef } from "react";

import { announce, announceFailure } from "./toasts";

/** A line that is to be kept or passed on exactly. */
export function Copyable({ name, text, testId }: { name: string; text: string; testId: string }) {
  const shown = useRef<HTMLElement>(null);
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(text);
      announce(`Copied the ${name}.`);
    } catch {
      if (shown.current) getSelection()?.selectAllChildren(shown.current);
      announceFailure(`The clipboard cannot be reached. The ${name} is selected, so copy it with the keyboard.`);
    }
  };
  return (
    <div className="copyable">
      <code ref={shown} data-testid={testId}>
        {text}
      </code>
      <button
        type="button"
        className="button"
        data-testid={`${testId}-copy`}
        aria-label={`Copy the ${name}`}
        onClick={() => void copy()}
      >
        Copy
      </button>
    </div>
  );
}
