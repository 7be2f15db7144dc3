import { useMutation } from "@tanstack/react-query";

import { call } from "../backend/call";
import { commands } from "../bindings";
import { announceFailure } from "../controls/toasts";
import { PathField } from "./PathField";

type Command = { program: string; arguments: string };
type Props = { prefix: string; label: string; command: Command; onEdit: (change: Partial<Command>) => void };

export function CommandFields({ prefix, label, command, onEdit }: Props) {
  const adding = useMutation({
    mutationFn: () => call(commands.chooseProgram()),
    onSuccess: (path) => {
      if (path === null) return;
      const earlier = command.arguments.replace(/\n+$/, "");
      onEdit({ arguments: earlier === "" ? path : `${earlier}\n${path}` });
    },
    onError: announceFailure,
  });
  return (
    <>
      <PathField
        label={label}
        data-testid={`${prefix}-program`}
        placeholder="A program’s name, such as python3, or its path"
        choose={commands.chooseProgram}
        value={command.program}
        onEdit={(program) => onEdit({ program })}
      />
      <div className="path-field">
        <label className="field">
          Arguments, one a line
          <textarea
            className="input"
            data-testid={`${prefix}-arguments`}
            rows={2}
            spellCheck={false}
            autoCapitalize="off"
            autoCorrect="off"
            value={command.arguments}
            onChange={(event) => onEdit({ arguments: event.target.value })}
          />
        </label>
        <button
          type="button"
          className="button"
          onClick={() => {
            if (!adding.isPending) adding.mutate();
          }}
        >
          Add file…
        </button>
        <p className="muted small">No shell reads them: quotes, ~ and $ are passed as typed.</p>
      </div>
    </>
  );
}
