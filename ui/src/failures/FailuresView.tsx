export function FailuresView() {
  return <div className="skeleton" />;
}
