import { holds, withoutRole, withValue } from "./given";
import { roleLabel } from "./mapping";
import { RoleName } from "./RoleName";
import type { Props } from "./Roles";

/** These are only offered: a file with the same columns may well come from another system. */
export function LastTime({ first, given, onChange }: Props) {
  if (first.last_time.length === 0) return null;
  return (
    <div className="role">
      <RoleName
        name="Same as last time?"
        help={`The last such file was given ${first.last_time.length > 1 ? "these" : "this"}.`}
      />
      <div className="suggestions">
        {first.last_time.map(({ role, value }) => {
          const isTaken = holds(given, [{ kind: "set", role, value }]);
          return (
            <button
              key={role}
              className="button"
              data-testid={`answer-${role}-yes`}
              aria-pressed={isTaken}
              onClick={() => onChange(isTaken ? withoutRole(given, role) : withValue(given, role, value))}
            >
              <span className="truncated">
                {roleLabel(first, role)}: {value}
              </span>
            </button>
          );
        })}
      </div>
    </div>
  );
}
