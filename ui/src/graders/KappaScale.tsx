import type { Agreement } from "../bindings";

export function KappaScale({ agreement, level }: { agreement: Agreement; level: number | null }) {
  const { kappa, low, high, text } = agreement;
  if (kappa === null) return null;
  // Kappa goes down to -1, but that half of the scale is seldom needed.
  const start = Math.min(kappa, low ?? 0, level ?? 0) < 0 ? -1 : 0;
  const at = (value: number) => `${(100 * (value - start)) / (1 - start)}%`;
  const stated = level === null ? null : `needs ${level}`;
  return (
    <div className="kappa-scale">
      <svg role="img" aria-label={[`Kappa ${text}`, stated].filter(Boolean).join("; its low end ")}>
        <line className="kappa-axis" x1="0" x2="100%" y1="24" y2="24" />
        {level !== null && (
          <>
            <line className="kappa-level" x1={at(level)} x2={at(level)} y1="14" y2="33" />
            <text x={at(level)} y="10" textAnchor="middle">
              {stated}
            </text>
          </>
        )}
        {low !== null && high !== null && <line className="kappa-span" x1={at(low)} x2={at(high)} y1="24" y2="24" />}
        <circle cx={at(kappa)} cy="24" r="5" />
        {start < 0 && (
          <text x="0" y="45">
            −1
          </text>
        )}
        <text x={at(0)} y="45" textAnchor={start < 0 ? "middle" : "start"}>
          0 chance
        </text>
        <text x="100%" y="45" textAnchor="end">
          1 perfect
        </text>
      </svg>
    </div>
  );
}
