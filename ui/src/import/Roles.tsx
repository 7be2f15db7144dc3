import type { Inspection, RoleInfo } from "../bindings";
import { Disclosure } from "../controls/Disclosure";
import { Icon } from "../controls/Icon";
import { Select } from "../controls/Select";
import { capitalised } from "../controls/words";
import { EVIDENCE_MEANINGS } from "../figure/Badges";
import { arrangeRoles, sourceOf, whyProposed, withColumn, withoutColumn, withValue } from "./mapping";
import type { Mapping, Source } from "./mapping";

export type Props = { inspection: Inspection; mapping: Mapping; onChange: (mapping: Mapping) => void };

export function binder({ inspection, mapping, onChange }: Props) {
  return (role: RoleInfo): RoleProps => ({
    role,
    columns: inspection.columns,
    source: sourceOf(inspection, mapping, role.role),
    why: whyProposed(inspection, mapping, role.role),
    onChange: (source) => onChange({ ...mapping, [role.role]: source }),
  });
}

/** In plain words. Several columns of answers are each a system, so then there is nothing to name. */
function asQuestion(role: RoleInfo, answers: number): RoleInfo {
  if (role.role === "dataset") {
    return { ...role, label: "Which set are they from?", help: "The dataset, such as a season." };
  }
  const help = answers > 1 ? `${answers} systems, one a column.` : "The system, such as a model.";
  return { ...role, label: "Who or what made them?", help };
}

export function Roles({ asked, ...props }: Props & { asked: string[] }) {
  const { inspection, mapping } = props;
  const { evidence, cutoff, names, first, more } = arrangeRoles(inspection, mapping, asked);
  const bound = binder(props);
  const answers = Math.max(
    ...["probability", "score"].map((role) => sourceOf(inspection, mapping, role).columns.length),
  );

  return (
    <>
      {names.map((role) => (
        <Role key={role.role} {...bound(asQuestion(role, answers))} typed="Type a name" />
      ))}
      {evidence && <EvidenceRole {...bound(evidence)} />}
      {cutoff && (
        <Role
          {...bound({
            ...cutoff,
            label: "What is its knowledge cutoff?",
            help: "The last day that its model was trained on, or “none”.",
          })}
          typed="YYYY-MM-DD or none"
        />
      )}
      <h3 data-testid="import-origin">
        Which column is which?
        <span>
          {inspection.remembered
            ? "Remembered from the last file with these columns"
            : inspection.proposed.length > 0 && "Proposed from its headings and values"}
        </span>
      </h3>
      {first.map((role) => (
        <Role key={role.role} {...bound(role)} />
      ))}
      {more.length > 0 && (
        <Disclosure label="More roles" testId="import-more">
          {more.map((role) => (
            <Role key={role.role} {...bound(role)} />
          ))}
        </Disclosure>
      )}
      {inspection.table !== "prices" && inspection.table !== "regimes" && (
        <p className="muted small">Every other column is kept, and can be filtered and sliced on.</p>
      )}
    </>
  );
}

type RoleProps = {
  role: RoleInfo;
  columns: Inspection["columns"];
  source: Source;
  why?: string;
  onChange: (source: Source) => void;
};

/** `typed` is the prompt of a role that is more often typed than found in a column, so that its field comes first. */
export function Role({ typed, ...props }: RoleProps & { typed?: string }) {
  const { role } = props;
  return (
    <div className="role">
      <span className="role-name">
        <span className="strong">{role.label}</span>
        <span className="muted small">{role.help}</span>
      </span>
      <div className="role-source" data-settable={role.settable}>
        {typed && <FixedValue {...props} blank={typed} />}
        <ColumnSelect {...props} blank={typed ? "or a column" : undefined} />
        {role.settable && !typed && <FixedValue {...props} />}
        <Samples {...props} />
        {props.why && <p className="samples">{props.why}</p>}
      </div>
    </div>
  );
}

export function EvidenceRole(props: RoleProps) {
  const { source, columns, onChange } = props;
  return (
    <div className="role">
      <span className="role-name">
        <span className="strong">How were these made?</span>
        <span className="muted small">The evidence class. It is never guessed.</span>
      </span>
      <div className="role-source role-evidence">
        <Select
          data-testid="set-evidence"
          aria-label="Evidence class"
          value={source.value}
          onChoose={(value) => onChange(withValue(source, value))}
        >
          <option value="">{source.columns.length > 0 ? "As the column says" : "Not stated"}</option>
          {Object.entries(EVIDENCE_MEANINGS)
            .filter(([evidence]) => evidence !== "unstated")
            .map(([evidence, meaning]) => (
              <option key={evidence} value={evidence}>
                {capitalised(evidence)}: {meaning}
              </option>
            ))}
        </Select>
        {columns.length > 0 && <ColumnSelect {...props} blank="or take it from a column" />}
        <Samples {...props} />
      </div>
    </div>
  );
}

function ColumnSelect({ role, columns, source, onChange, blank = "No column" }: RoleProps & { blank?: string }) {
  const adding = role.several && source.columns.length > 0;
  return (
    <Select
      data-testid={`role-${role.role}`}
      aria-label={`${role.label}: column`}
      value={role.several ? "" : (source.columns[0] ?? "")}
      onChoose={(column) => onChange(withColumn(source, role, column))}
    >
      <option value="">{adding ? "Add a column" : blank}</option>
      {columns.map(({ name }, index) => (
        <option key={index} value={name}>
          {name}
        </option>
      ))}
    </Select>
  );
}

function FixedValue({ role, source, onChange, blank = "or one for all" }: RoleProps & { blank?: string }) {
  const shared = { "data-testid": `set-${role.role}`, "aria-label": `${role.label}: one value for every row` };
  const set = (value: string) => onChange(withValue(source, value));
  if (role.choices.length === 0) {
    return (
      <input
        {...shared}
        className="input"
        placeholder={blank}
        spellCheck={false}
        value={source.value}
        onChange={(event) => set(event.target.value)}
      />
    );
  }
  return (
    <Select {...shared} value={source.value} onChoose={set}>
      <option value="">{blank}</option>
      {role.choices.map((choice) => (
        <option key={choice} value={choice}>
          {choice}
        </option>
      ))}
    </Select>
  );
}

function Samples({ role, columns, source, onChange }: RoleProps) {
  return source.columns.map((column) => (
    <p key={column} className="samples">
      {role.several && (
        <button
          className="column-chip"
          aria-label={`Remove ${column} from ${role.label}`}
          onClick={() => onChange(withoutColumn(source, column))}
        >
          <span className="truncated">{column}</span> <Icon name="close" />
        </button>
      )}
      <span className="truncated">{columns.find(({ name }) => name === column)?.samples.join("  ·  ")}</span>
    </p>
  ));
}
