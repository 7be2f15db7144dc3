import { useEffect, useEffectEvent, useRef, useState } from "react";

import type { CheckResult } from "../bindings";

const VERDICTS: { verdict: CheckResult; label: string; key: string }[] = [
  { verdict: "pass", label: "Pass", key: "P" },
  { verdict: "fail", label: "Fail", key: "F" },
  { verdict: "unresolved", label: "Can’t tell", key: "C" },
  { verdict: "not_applicable", label: "Not applicable", key: "N" },
];

type Props = { busy: boolean; onVerdict: (verdict: CheckResult, reason: string | null) => void; onSkip: () => void };

export function VerdictBar({ busy, onVerdict, onSkip }: Props) {
  const [reason, setReason] = useState("");
  const field = useRef<HTMLInputElement>(null);
  const give = (verdict: CheckResult) => onVerdict(verdict, reason.trim() || null);

  const onKey = useEffectEvent((event: KeyboardEvent) => {
    // Typing, in the reason or in a layer above, is never a verdict. Nor is a key held down.
    const isTyping = event.target instanceof Element && event.target.closest("input, [role=dialog], [role=menu]");
    if (busy || isTyping || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
    const key = event.key.toUpperCase();
    const verdict = VERDICTS.find((choice) => choice.key === key)?.verdict;
    if (verdict) give(verdict);
    else if (key === "S") onSkip();
    else if (key === "R") field.current?.focus();
    else return;
    event.preventDefault();
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent) => onKey(event);
    window.addEventListener("keydown", listener);
    return () => window.removeEventListener("keydown", listener);
  }, []);

  return (
    <footer className="modal-foot verdict-bar">
      <input
        ref={field}
        className="input"
        data-testid="review-reason"
        aria-label="Reason, optional"
        placeholder="Reason, optional (R, then Enter)"
        value={reason}
        onChange={(event) => setReason(event.target.value)}
        onKeyDown={(event) => {
          if (event.key === "Enter" || event.key === "Escape") event.currentTarget.blur();
        }}
      />
      {VERDICTS.map(({ verdict, label, key }) => (
        <button
          key={verdict}
          className="button"
          data-testid={`review-${verdict}`}
          aria-keyshortcuts={key}
          disabled={busy}
          onClick={() => give(verdict)}
        >
          {label} <kbd>{key}</kbd>
        </button>
      ))}
      <button className="button muted" data-testid="review-skip" aria-keyshortcuts="S" disabled={busy} onClick={onSkip}>
        Skip <kbd>S</kbd>
      </button>
    </footer>
  );
}
