import { useState } from "react";

import { Disclosure } from "../controls/Disclosure";
import { Form } from "../controls/Form";
import { Icon } from "../controls/Icon";
import { Select } from "../controls/Select";
import { meaningLabel, MEANINGS } from "./choiceText";
import { withMeaning, withoutMeaning } from "./given";
import { meaningsOf, roleLabel, sourceOf } from "./mapping";
import type { Props } from "./Roles";

export function Meanings(props: Props) {
  const { inspection, first, given, onChange } = props;
  const meanings = meaningsOf(inspection, first, given);
  // A check is named by a word of the file even where no column lists the checks.
  const roles = inspection.roles
    .map(({ role }) => role)
    .filter((role) => role === "check" || (!inspection.native && sourceOf(inspection, given, role).columns.length > 0));
  if (roles.length === 0 && meanings.length === 0) return null;

  const title = inspection.native ? "Say which way a check is good" : "Give a word a meaning";
  return (
    <div>
      <Disclosure label={meanings.length > 0 ? `${title} (${meanings.length})` : title} testId="import-meanings">
        <ul className="meanings">
          {meanings.map(({ meaning, isGiven }, index) => (
            <li key={index} data-testid="meaning">
              <span className="truncated">
                <span className="muted">{roleLabel(inspection, meaning.role)}:</span>{" "}
                <code className="from-file">{meaning.word}</code> means{" "}
                <span className="strong">{meaningLabel(meaning.role, meaning.meaning)}</span>
              </span>
              {isGiven && (
                <button
                  className="icon-button"
                  aria-label={`Remove the meaning of ${meaning.word}`}
                  onClick={() => onChange(withoutMeaning(given, meaning))}
                >
                  <Icon name="close" />
                </button>
              )}
            </li>
          ))}
        </ul>
        {roles.length > 0 && <MeaningForm {...props} roles={roles} />}
      </Disclosure>
    </div>
  );
}

function MeaningForm({ inspection, given, onChange, roles }: Props & { roles: string[] }) {
  const [chosenRole, setRole] = useState("");
  const [word, setWord] = useState("");
  const [meaning, setMeaning] = useState("");
  const role = roles.includes(chosenRole) ? chosenRole : (roles.find((one) => one in MEANINGS) ?? roles[0] ?? "");
  const few = MEANINGS[role];
  const isWhole = word.trim() !== "" && meaning.trim() !== "";

  return (
    <Form
      className="meaning-form"
      onSubmit={() => {
        if (!isWhole) return;
        onChange(withMeaning(given, { role, word: word.trim(), meaning: meaning.trim() }));
        setWord("");
      }}
    >
      <Select
        data-testid="meaning-role"
        aria-label="Where the word is"
        value={role}
        onChoose={(next) => {
          setRole(next);
          setMeaning("");
        }}
      >
        {roles.map((one) => (
          <option key={one} value={one}>
            {roleLabel(inspection, one)}
          </option>
        ))}
      </Select>
      <input
        className="input"
        data-testid="meaning-word"
        aria-label="The word in the file"
        placeholder={role === "check" ? "Its name" : "The word"}
        spellCheck={false}
        value={word}
        onChange={(event) => setWord(event.target.value)}
      />
      {few ? (
        <Select data-testid="meaning-meaning" aria-label="What it means" value={meaning} onChoose={setMeaning}>
          <option value="">means…</option>
          {Object.entries(few).map(([value, label]) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </Select>
      ) : (
        <input
          className="input"
          data-testid="meaning-meaning"
          aria-label="What it means"
          placeholder="means…"
          spellCheck={false}
          value={meaning}
          onChange={(event) => setMeaning(event.target.value)}
        />
      )}
      <button className="button" data-testid="meaning-add" disabled={!isWhole}>
        Add
      </button>
    </Form>
  );
}
