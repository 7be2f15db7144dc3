import type { UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";

import { QueryPage } from "../controls/QueryStatus";
import { NO_FILTER } from "../filter/filter";
import { RowsUnder } from "../rows/RowsUnder";

type Props<T> = { answer: UseQueryResult<T>; children: (data: T) => ReactNode };

/** A view of plans. They read the whole record, whatever the filter bar holds. */
export function Answered<T>({ answer, children }: Props<T>) {
  return (
    <QueryPage query={answer}>
      {answer.data !== undefined && <RowsUnder filter={NO_FILTER}>{children(answer.data)}</RowsUnder>}
    </QueryPage>
  );
}
