import "./glyph.css";

import { LOOKS, type Look } from "./status";

// Each has a shape of its own, so that none depends on its colour.
const PATHS: Record<Look, string> = {
  pass: "M4.8 8.3l2.2 2.2 4.2-5",
  fail: "M5.3 5.3l5.4 5.4M10.7 5.3l-5.4 5.4",
  serious: "M8 4.8v3.8M8 11.1v.1",
  error: "M9.2 3.8 5.6 8.3h4.8l-3.6 3.9",
  unproven: "M6.1 6.2a1.9 1.9 0 1 1 2.9 1.7c-.6.4-1 .7-1 1.3M8 11.5v.1",
  missing: "",
  stale: "M8 4.6V8l2.3 1.5",
  not_counted: "M5.5 8h5",
};

export function Glyph({ look }: { look: Look }) {
  return (
    <svg className="glyph" data-look={look} viewBox="0 0 16 16" aria-hidden="true">
      {look === "serious" ? (
        <polygon points="8,0 16,8 8,16 0,8" />
      ) : (
        <rect x="0.5" y="0.5" width="15" height="15" rx={look === "stale" ? 7.5 : 3} />
      )}
      <path d={PATHS[look]} />
    </svg>
  );
}

export function GlyphKey() {
  return (
    <ul className="glyph-key" aria-label="Key to the marks" data-testid="trial-key">
      {LOOKS.map(({ look, label, meaning }) => (
        <li key={look} title={meaning}>
          <Glyph look={look} /> {label}
        </li>
      ))}
    </ul>
  );
}
