import type { ReactNode } from "react";

import type { TableKind } from "../bindings";
import { options, Select } from "../controls/Select";
import { counted } from "../controls/words";
import { TABLES } from "./choiceText";
import { withSource } from "./given";
import { RoleName } from "./RoleName";
import type { Props } from "./Roles";

const ENCODINGS = {
  "utf-8": "Unicode (UTF-8)",
  "utf-16le": "Unicode (UTF-16 LE)",
  "utf-16be": "Unicode (UTF-16 BE)",
  "windows-1252": "Western European (Windows-1252)",
  "windows-1250": "Central European (Windows-1250)",
  "windows-1251": "Cyrillic (Windows-1251)",
  "windows-1253": "Greek (Windows-1253)",
  "windows-1254": "Turkish (Windows-1254)",
  "windows-1255": "Hebrew (Windows-1255)",
  "windows-1256": "Arabic (Windows-1256)",
  "windows-1257": "Baltic (Windows-1257)",
  "windows-874": "Thai (Windows-874)",
  macintosh: "Western European (Mac)",
  shift_jis: "Japanese (Shift JIS)",
  "euc-jp": "Japanese (EUC-JP)",
  gbk: "Simplified Chinese (GBK)",
  big5: "Traditional Chinese (Big5)",
  "euc-kr": "Korean (EUC-KR)",
};

function Row({ name, help, children }: { name: string; help: string; children: ReactNode }) {
  return (
    <label className="role">
      <RoleName name={name} help={help} />
      {children}
    </label>
  );
}

/** The sheet of a workbook, or the list of a JSON document. */
export function PartChoice({ inspection, given, onChange }: Props) {
  const part = inspection.sheets.length > 1 ? "sheet" : "list";
  const names = part === "sheet" ? inspection.sheets : inspection.lists;
  if (names.length < 2) return null;
  return (
    <Row name={`Which ${part}?`} help={`${counted(names.length, part)} to choose from`}>
      <Select
        data-testid={`import-${part}`}
        value={given[part] ?? inspection[part] ?? ""}
        onChoose={(name) => onChange(withSource(given, { [part]: name }))}
      >
        {options(names)}
      </Select>
    </Row>
  );
}

function isTableKind(value: string): value is TableKind {
  return value in TABLES;
}

export function TableChoice({ inspection, given, onChange }: Props) {
  return (
    <Row
      name="What does it hold?"
      help={`${counted(inspection.rows, "row")}, ${counted(inspection.columns.length, "column")}`}
    >
      <Select
        data-testid="import-table"
        value={given.table ?? inspection.table ?? ""}
        onChoose={(table) => {
          if (isTableKind(table)) onChange(withSource(given, { table }));
        }}
      >
        {Object.entries(TABLES).map(([table, label]) => (
          <option key={table} value={table}>
            {label}
          </option>
        ))}
      </Select>
    </Row>
  );
}

export function EncodingChoice({ inspection, given, onChange }: Props) {
  const detected = given.encoding === null && inspection.encoding !== null ? `: ${inspection.encoding}` : "";
  return (
    <Row name="Text encoding" help="How the file stores its letters.">
      <Select
        data-testid="import-encoding"
        value={given.encoding ?? ""}
        onChoose={(name) => onChange(withSource(given, { encoding: name || null }))}
      >
        <option value="">{inspection.table === null ? "Choose an encoding" : `As detected${detected}`}</option>
        {Object.entries(ENCODINGS).map(([name, label]) => (
          <option key={name} value={name}>
            {label}
          </option>
        ))}
      </Select>
    </Row>
  );
}
