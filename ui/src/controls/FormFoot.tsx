import type { ReactNode } from "react";

type Props = {
  /** Of the button that submits the form, which `children` label. */
  testId: string;
  disabled: boolean;
  children: ReactNode;
  /** Why it cannot be submitted. */
  problem?: string | false;
  cancel?: string;
  cannotCancel?: boolean;
  onCancel: () => void;
};

/** The foot of a dialog's form: one button that leaves it, and one that submits it. */
export function FormFoot({
  testId,
  disabled,
  children,
  problem,
  cancel = "Cancel",
  cannotCancel = false,
  onCancel,
}: Props) {
  return (
    <footer className="modal-foot">
      {problem && <p className="field-problem">{problem}</p>}
      <button type="button" className="button" disabled={cannotCancel} onClick={onCancel}>
        {cancel}
      </button>
      <button className="button primary" data-testid={testId} disabled={disabled}>
        {children}
      </button>
    </footer>
  );
}
