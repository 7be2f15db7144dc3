import type { UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";

import { faultOf } from "../backend/call";
import { isLoading } from "../backend/reading";
import { FaultNotice } from "../controls/FaultNotice";
import { NO_FILTER } from "../filter/filter";
import { RowsUnder } from "../rows/RowsUnder";

type Props<T> = { answer: UseQueryResult<T>; children: (data: T) => ReactNode };

/** A view of plans. They read the whole record, whatever the filter bar holds. */
export function Answered<T>({ answer, children }: Props<T>) {
  return (
    <div className="stack" data-stale={answer.isPlaceholderData} aria-busy={isLoading(answer) || undefined}>
      {answer.isPending && <div className="skeleton" />}
      {answer.error && (
        <div className="card">
          <FaultNotice fault={faultOf(answer.error)} onRetry={answer.refetch} />
        </div>
      )}
      {answer.data !== undefined && <RowsUnder filter={NO_FILTER}>{children(answer.data)}</RowsUnder>}
    </div>
  );
}
