import type { Inspection, RoleInfo } from "../bindings";
import { Disclosure } from "../controls/Disclosure";
import { Icon } from "../controls/Icon";
import { options, Select } from "../controls/Select";
import { classOption } from "../plans/ClassField";
import { STATED_CLASSES } from "../plans/draft";
import { withColumns, withValue, type Given } from "./given";
import { arrangeRoles, samplesOf, sourceOf, whyProposed, type Source } from "./mapping";
import { RoleName } from "./RoleName";

/** `first` is the table as it is read before any role is given. */
export type Props = { inspection: Inspection; first: Inspection; given: Given; onChange: (given: Given) => void };

export function binder({ inspection, given, onChange }: Props) {
  return (role: RoleInfo): RoleProps => ({
    role,
    columns: inspection.columns,
    source: sourceOf(inspection, given, role.role),
    why: whyProposed(inspection, given, role.role),
    onColumns: (columns) => onChange(withColumns(given, role.role, columns)),
    onValue: (value) => onChange(withValue(given, role.role, value)),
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

export function Roles({ asksLevels, ...props }: Props & { asksLevels: boolean }) {
  const { inspection, first, given } = props;
  const { evidence, cutoff, names, main, more } = arrangeRoles(inspection, first, given, asksLevels);
  const bound = binder(props);
  const answerRoles = inspection.table === "forecasts" ? ["probability", "direction", "score", "value"] : [];
  const answers = Math.max(0, ...answerRoles.map((role) => sourceOf(inspection, given, role).columns.length));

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
          typed="YYYY-MM-DD"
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
      {main.map((role) => (
        <Role key={role.role} {...bound(role)} />
      ))}
      {inspection.table !== "prices" && inspection.table !== "regimes" && (
        <p className="import-kept muted small">Every other column is kept, and can be filtered and sliced on.</p>
      )}
      {more.length > 0 && (
        <Disclosure label="More roles" testId="import-more">
          {more.map((role) => (
            <Role key={role.role} {...bound(role)} />
          ))}
        </Disclosure>
      )}
    </>
  );
}

type RoleProps = {
  role: RoleInfo;
  columns: Inspection["columns"];
  source: Source;
  why?: string;
  onColumns: (columns: string[]) => void;
  onValue: (value: string) => void;
};

/** `typed` is the prompt of a role that is more often typed than found in a column, so that its field comes first. */
export function Role({ typed, ...props }: RoleProps & { typed?: string }) {
  const { role } = props;
  return (
    <div className="role">
      <RoleName name={role.label} help={role.help} />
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
  const { source, columns, onValue } = props;
  return (
    <div className="role">
      <RoleName name="How were these made?" help="The evidence class. It is never guessed." />
      <div className="role-source role-evidence">
        <Select data-testid="set-evidence" aria-label="Evidence class" value={source.value} onChoose={onValue}>
          <option value="">{source.columns.length > 0 ? "As the column says" : "Not stated"}</option>
          {STATED_CLASSES.map(classOption).map(([evidence, words]) => (
            <option key={evidence} value={evidence}>
              {words}
            </option>
          ))}
        </Select>
        {columns.length > 0 && <ColumnSelect {...props} blank="or take it from a column" />}
        <Samples {...props} />
      </div>
    </div>
  );
}

function ColumnSelect({ role, columns, source, onColumns, blank = "No column" }: RoleProps & { blank?: string }) {
  const adding = role.several && source.columns.length > 0;
  // The blank choice clears a role of one column. Where several may take it, it is only the prompt.
  const choose = (column: string) => {
    if (column !== "") onColumns(role.several ? [...source.columns, column] : [column]);
    else if (!role.several) onColumns([]);
  };
  return (
    <Select
      data-testid={`role-${role.role}`}
      aria-label={`${role.label}: column`}
      value={role.several ? "" : (source.columns[0] ?? "")}
      onChoose={choose}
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

function FixedValue({ role, source, onValue, blank = "or one for all" }: RoleProps & { blank?: string }) {
  const shared = { "data-testid": `set-${role.role}`, "aria-label": `${role.label}: one value for every row` };
  if (role.choices.length === 0) {
    return (
      <input
        {...shared}
        className="input"
        placeholder={blank}
        spellCheck={false}
        value={source.value}
        onChange={(event) => onValue(event.target.value)}
      />
    );
  }
  return (
    <Select {...shared} value={source.value} onChoose={onValue}>
      <option value="">{blank}</option>
      {options(role.choices)}
    </Select>
  );
}

function Samples({ role, columns, source, onColumns }: RoleProps) {
  return source.columns.map((column) => (
    <p key={column} className="samples">
      {role.several && (
        <button
          className="column-chip"
          aria-label={`Remove ${column} from ${role.label}`}
          onClick={() => onColumns(source.columns.filter((other) => other !== column))}
        >
          <span className="truncated">{column}</span> <Icon name="close" />
        </button>
      )}
      <span className="truncated">{samplesOf({ columns }, column)}</span>
    </p>
  ));
}
