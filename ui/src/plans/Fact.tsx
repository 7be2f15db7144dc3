import type { ReactNode } from "react";

/** One line of a `plan-facts` list. */
export function Fact({ name, testId, children }: { name: string; testId?: string; children: ReactNode }) {
  return (
    <>
      <dt>{name}</dt>
      <dd data-testid={testId}>{children}</dd>
    </>
  );
}
