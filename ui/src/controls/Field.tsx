import type { ComponentProps } from "react";

type Props = Omit<ComponentProps<"input">, "onChange"> & {
  label: string;
  value: string;
  onEdit: (value: string) => void;
};

export function Field({ label, onEdit, ...input }: Props) {
  return (
    <label className="field">
      {label}
      <input {...input} className="input" onChange={(event) => onEdit(event.target.value)} />
    </label>
  );
}
