import { Disclosure } from "../controls/Disclosure";
import { Icon } from "../controls/Icon";
import { withValue } from "./given";
import { sourceOf } from "./mapping";
import { RoleName } from "./RoleName";
import { binder, EvidenceRole, Role, type Props } from "./Roles";
import { isLog } from "./shape";

const LABELS = ["system", "dataset", "client"];

/** A recognised file needs no mapping, so everything here may be left as it is. */
export function Labels(props: Props) {
  const { inspection, given, onChange } = props;
  const bound = binder(props);
  const evidence = inspection.roles.find(({ role }) => role === "evidence");
  // A vendor's file of one series may not name it.
  const labels = inspection.table === "prices" ? ["subject", ...LABELS] : LABELS;
  const others = inspection.roles.filter((role) => role !== evidence);

  return (
    <>
      <div className="notice import-format">
        <Icon name="check" />
        <div>
          <p className="strong" data-testid="import-format">
            {inspection.format ?? "Backsight’s own format"}
          </p>
          <p className="muted">
            Recognised by its content, so it needs no mapping. What follows is optional, and applies to every file.
          </p>
        </div>
      </div>
      {evidence && <EvidenceRole {...bound(evidence)} columns={[]} />}
      {others
        .filter(({ role }) => labels.includes(role))
        .map(({ role, label, help }) => {
          const source = sourceOf(inspection, given, role);
          const own = inspection.columns.find(({ name }) => name === source.columns[0])?.samples.join(", ");
          return (
            <label key={role} className="role">
              <RoleName name={label} help={help} />
              <input
                className="input"
                data-testid={`set-${role}`}
                placeholder={own ? `Each file’s own, such as ${own}` : "Not given"}
                spellCheck={false}
                value={source.value}
                onChange={({ target: { value } }) => onChange(withValue(given, role, value))}
              />
            </label>
          );
        })}
      {isLog(inspection) && inspection.table === "runs" && inspection.columns.length > 1 && (
        <Disclosure label="Give its metadata roles" testId="import-more">
          <p className="muted small">Metadata can be filtered and sliced on, with a role or without.</p>
          {others.map((role) => (
            <Role key={role.role} {...bound({ ...role, settable: role.settable && !LABELS.includes(role.role) })} />
          ))}
        </Disclosure>
      )}
    </>
  );
}
