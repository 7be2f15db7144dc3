import type { UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";

import { faultOf } from "../backend/call";
import { isLoading } from "../backend/reading";
import { FaultNotice } from "./FaultNotice";

/** What a page shows in place of a read that is still under way, or has failed. */
export function QueryStatus({ query }: { query: UseQueryResult }) {
  if (query.isPending) return <div className="skeleton" />;
  if (!query.error) return null;
  return (
    <div className="card">
      <FaultNotice fault={faultOf(query.error)} onRetry={query.refetch} />
    </div>
  );
}

/** A page that rests on one read. It is dimmed while it shows the answer to an earlier one. */
export function QueryPage({ query, children }: { query: UseQueryResult; children: ReactNode }) {
  return (
    <div className="stack" data-stale={query.isPlaceholderData} aria-busy={isLoading(query) || undefined}>
      <QueryStatus query={query} />
      {children}
    </div>
  );
}
