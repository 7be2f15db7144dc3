import { useState } from "react";

import type { RuleKind, Vocabulary } from "../bindings";
import { Field } from "../controls/Field";
import { Icon } from "../controls/Icon";
import { Menu, MenuItem } from "../controls/Menu";
import { Choice, Part, Row, Tick } from "../plans/fields";
import { ruleDraft, type PolicyDraft, type RuleDraft } from "./draft";
import { RULE_WORDS } from "./kinds";
import { RuleFields } from "./RuleFields";

const ADDABLE = (Object.keys(RULE_WORDS) as RuleKind[]).filter((kind) => kind !== "complete" && kind !== "no_fall");

type Props = {
  draft: PolicyDraft;
  vocabulary: Vocabulary;
  /** Saving has been tried, so a number that is lacking is now a fault. */
  isChecked: boolean;
  startsAtLast: boolean;
  onEdit: (change: Partial<PolicyDraft>) => void;
};

export function PolicyFields({ draft, vocabulary, isChecked, startsAtLast, onEdit }: Props) {
  const { datasets, rules } = draft;
  // A policy may name a dataset that has no rows yet, and unticking it must not take its box away.
  const [named] = useState(datasets);
  const [focused] = useState(startsAtLast ? rules.at(-1)?.key : undefined);
  const known = [...new Set([...vocabulary.datasets.map(({ dataset }) => dataset), ...named])];
  const governed = vocabulary.datasets.filter(({ dataset }) => datasets.length === 0 || datasets.includes(dataset));
  const add = (kind: RuleKind) => {
    const key = Math.max(-1, ...rules.map((rule) => rule.key)) + 1;
    onEdit({ rules: [...rules, ruleDraft({ kind }, key)] });
  };
  const edit = (edited: RuleDraft) => onEdit({ rules: rules.map((rule) => (rule.key === edited.key ? edited : rule)) });

  return (
    <>
      <Row>
        <Field
          label="Name"
          data-testid="policy-id"
          spellCheck={false}
          value={draft.id}
          onEdit={(id) => onEdit({ id })}
        />
        <Choice
          label="Version in use, until a decision ships another"
          testId="policy-shipped"
          none="The last one shipped, if any"
          options={[...new Set(governed.flatMap(({ systems }) => systems))]}
          value={draft.shipped}
          onChoose={(shipped) => onEdit({ shipped })}
        />
      </Row>
      <Part title="Datasets" note="A candidate needs rows in each. With none ticked, it governs every system." />
      <div className="policy-datasets" role="group" aria-label="Datasets">
        {known.map((name) => (
          <Tick
            key={name}
            label={name}
            testId={`policy-dataset-${name}`}
            value={datasets.includes(name)}
            onEdit={(isOn) => onEdit({ datasets: isOn ? [...datasets, name] : datasets.filter((one) => one !== name) })}
          />
        ))}
      </div>
      <Part
        title="Requirements"
        note={
          rules.length > 0
            ? "A failed or unproven gate holds a version, as a missing run always does."
            : "With none, the default ones apply."
        }
      />
      <ol className="rules">
        {rules.map((rule, index) => (
          <RuleFields
            key={rule.key}
            number={index + 1}
            rule={rule}
            vocabulary={vocabulary}
            isChecked={isChecked}
            takesFocus={rule.key === focused}
            onEdit={(change) => edit({ ...rule, ...change })}
            onRemove={() => onEdit({ rules: rules.filter((other) => other !== rule) })}
          />
        ))}
      </ol>
      <div>
        <Menu
          align="start"
          trigger={
            <button type="button" className="button" data-testid="rule-add">
              Add a requirement <Icon name="down" />
            </button>
          }
        >
          {ADDABLE.map((kind) => (
            <MenuItem key={kind} testId={`rule-add-${kind}`} onSelect={() => add(kind)}>
              {RULE_WORDS[kind]}
            </MenuItem>
          ))}
        </Menu>
      </div>
    </>
  );
}
