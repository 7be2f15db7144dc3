export function MaturityView() {
  return <div className="skeleton" />;
}
