export function RoleName({ name, help }: { name: string; help: string }) {
  return (
    <span className="role-name">
      <span className="strong">{name}</span>
      <span className="muted small">{help}</span>
    </span>
  );
}
