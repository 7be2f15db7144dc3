import "./tell.css";

import { readersOf } from "./readers";

type Props = {
  /** What would be sent, such as "the reason". */
  what: string;
  audiences: string[];
  checked: boolean;
  onChange: (checked: boolean) => void;
};

/** The house's text reaches a client only if this is ticked. It is absent where no client would read the text. */
export function TellClients({ what, audiences, checked, onChange }: Props) {
  const readers = readersOf(audiences);
  if (readers === null) return null;
  return (
    <label className="tell-clients">
      <input
        type="checkbox"
        data-testid="tell-clients"
        checked={checked}
        onChange={(event) => onChange(event.target.checked)}
      />
      Send {what} to {readers}
      <span className="muted small">
        {checked ? "It goes word for word, and cannot be called back." : "Otherwise it stays in the house."}
      </span>
    </label>
  );
}
