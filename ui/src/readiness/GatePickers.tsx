import type { GateRequest, Readiness, Releases } from "../bindings";
import { options, Select } from "../controls/Select";
import { baselinesFor, byPolicy, marksOf } from "./wording";

type Props = {
  releases: Releases;
  request: GateRequest;
  /** The answer to `request`, once there is one. */
  readiness: Readiness | null;
  onRequest: (request: GateRequest) => void;
};

/** What Readiness asks: whether this version may ship, against which, under what policy. */
export function GatePickers({ releases: { candidates, policies }, request, readiness, onRequest }: Props) {
  const candidate = candidates.find(({ system }) => system === request.system);
  if (!candidate) return null;
  const baselines = baselinesFor(candidate, candidates);
  const otherPolicies = policies
    .flatMap(({ policy }) => policy.id ?? [])
    .filter((id) => id !== candidate.policy || id === request.policy);
  const usual = request.baseline === null && readiness ? readiness.baseline : undefined;

  return (
    <>
      <label className="picker-label candidate">
        Candidate
        <Select
          data-testid="candidate"
          value={candidate.system}
          onChoose={(system) => onRequest({ system, policy: null, baseline: null })}
        >
          {byPolicy(candidates).map(([policy, governed]) => (
            <optgroup key={policy ?? ""} label={policy === null ? "Under the default policy" : `Under ${policy}`}>
              {governed.map((one) => (
                <option key={one.system} value={one.system}>
                  {[one.system, ...marksOf(one)].join(" · ")}
                </option>
              ))}
            </optgroup>
          ))}
        </Select>
      </label>
      {baselines.length > 0 && (
        <label className="picker-label">
          against
          <Select
            data-testid="gate-baseline"
            value={request.baseline ?? ""}
            onChoose={(baseline) => onRequest({ ...request, baseline: baseline || null })}
          >
            <option value="">{usual === undefined ? "the one in use" : usual ? `${usual} · In use` : "none"}</option>
            {options(baselines)}
          </Select>
        </label>
      )}
      {otherPolicies.length > 0 && (
        <label className="picker-label">
          under
          <Select
            data-testid="gate-policy"
            value={request.policy ?? ""}
            onChoose={(policy) => onRequest({ ...request, policy: policy || null })}
          >
            <option value="">{candidate.policy ?? "the default policy"}</option>
            {options(otherPolicies)}
          </Select>
        </label>
      )}
    </>
  );
}
