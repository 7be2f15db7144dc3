import { useCanWrite } from "../backend/access";
import type { Actions } from "../shell/actions";

export function SuiteButtons({ actions }: { actions: Actions }) {
  if (!useCanWrite()) return null;
  return (
    <>
      <button className="button" data-testid="run-suite" onClick={actions.runSuite}>
        Run a suite…
      </button>
      <button className="button" data-testid="check-runs" onClick={actions.checkRuns}>
        Check runs…
      </button>
    </>
  );
}
