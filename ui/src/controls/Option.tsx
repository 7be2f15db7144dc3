import type { ReactNode } from "react";

type Props = {
  type?: "radio" | "checkbox";
  name: string;
  testId: string;
  checked: boolean;
  disabled?: boolean;
  onChange: (checked: boolean) => void;
  children: ReactNode;
};

/** One line of a list of answers, in an element of the class `answers`. */
export function Option({ type = "radio", testId, onChange, children, ...input }: Props) {
  return (
    <label className="answer">
      <input {...input} type={type} data-testid={testId} onChange={(event) => onChange(event.target.checked)} />
      {children}
    </label>
  );
}
