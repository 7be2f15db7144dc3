import { offers } from "../backend/remedies";
import { Disclosure } from "../controls/Disclosure";
import { EncodingChoice, PartChoice, TableChoice } from "./FileOptions";
import { LastTime } from "./LastTime";
import { Labels } from "./Labels";
import { Meanings } from "./Meanings";
import { QuestionCards } from "./QuestionCards";
import { Roles } from "./Roles";
import { shapeOf } from "./shape";
import type { ImportForm } from "./useImport";

/** Everything that a person can say about how the files are read. */
export function Reading({ form }: { form: ImportForm }) {
  const { inspection, first, given, questions } = form;
  const props = { inspection, first, given, onChange: form.setGiven };
  const shape = shapeOf(inspection);
  const isMisread = offers(form.preview?.fault, "name_encoding") || given.encoding !== null;
  // Once there is a table, a menu of its own changes the sheet or the list.
  const asked = questions.filter(({ question: { doubt }, answer }) => {
    return shape === "unopened" || answer === null || (doubt.kind !== "sheet" && doubt.kind !== "list");
  });

  return (
    <div className="import-mapping">
      <PartChoice {...props} />
      <QuestionCards questions={asked} inspection={inspection} onAnswer={form.answer} />
      {shape === "native" && <p className="muted">This file says what it holds, so it needs no mapping.</p>}
      {shape === "recognised" && <Labels {...props} />}
      {shape === "table" && (
        <>
          <TableChoice {...props} />
          <LastTime {...props} />
          <Roles {...props} asksLevels={questions.some(({ question }) => question.doubt.kind === "levels")} />
        </>
      )}
      {(shape === "table" || shape === "recognised") && <Meanings {...props} />}
      {shape === "unopened" && isMisread && <EncodingChoice {...props} />}
      {shape !== "unopened" && shape !== "native" && inspection.encoding !== null && (
        <div>
          <Disclosure label="Letters look wrong?" testId="import-letters" startOpen={isMisread}>
            <EncodingChoice {...props} />
          </Disclosure>
        </div>
      )}
    </div>
  );
}
