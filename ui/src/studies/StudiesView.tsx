export function StudiesView() {
  return <div className="skeleton" />;
}
