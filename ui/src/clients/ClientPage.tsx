import { useMutation } from "@tanstack/react-query";
import { useMemo, useState } from "react";

import { useCanWrite } from "../backend/access";
import { call } from "../backend/call";
import { useReading } from "../backend/reading";
import { commands, type ClientLine, type Filter } from "../bindings";
import { Icon } from "../controls/Icon";
import { QueryStatus } from "../controls/QueryStatus";
import { announce, announceFailure } from "../controls/toasts";
import { NO_FILTER, toggled } from "../filter/filter";
import { RowsUnder } from "../rows/RowsUnder";
import { IssuedSlices } from "./IssuedSlices";
import { Results } from "./Results";
import { SliceDialog } from "./SliceDialog";
import { Timeline } from "./Timeline";
import { useClientPage } from "./useClientPage";

type Props = { line: ClientLine; onBack: (() => void) | null; onViewAs: () => void; onExport: () => void };

export function ClientPage({ line: { client, slices }, onBack, onViewAs, onExport }: Props) {
  const { access, as_of } = useReading().store;
  const canWrite = useCanWrite();
  const filter = useMemo(() => toggled(NO_FILTER, "client", client), [client]);
  const [dated, setDated] = useState<Filter>({ ...filter, date: "made" });
  const paging = useClientPage(dated);
  const saveRecord = useMutation({
    mutationFn: () => call(commands.saveClientRecord(dated)),
    onSuccess: (said) => {
      if (said !== null) announce(said);
    },
    onError: announceFailure,
  });
  const page = paging.answer.data;
  const [issuing, setIssuing] = useState(false);

  return (
    <div className="stack" data-testid="client-page" aria-busy={paging.busy || undefined}>
      {onBack && (
        // The button that led here is gone, so the focus would be lost with it.
        <button className="link disclosure" data-testid="all-clients" autoFocus onClick={onBack}>
          <Icon name="left" /> All clients
        </button>
      )}
      <header className="page-head with-actions">
        <div className="cluster">
          <button className="button" data-testid="export" onClick={onExport}>
            Export
          </button>
          <button
            className="button"
            data-testid="save-client-record"
            title="One page that any browser opens, for the dates that the timeline shows"
            disabled={saveRecord.isPending}
            onClick={() => saveRecord.mutate()}
          >
            Save as a page…
          </button>
          {access.house && !as_of && (
            <button className="button" data-testid="view-as" onClick={onViewAs}>
              View as client
            </button>
          )}
          {canWrite && (
            <button className="button primary" data-testid="issue-slice" onClick={() => setIssuing(true)}>
              Issue a slice…
            </button>
          )}
        </div>
        <h1>{client}</h1>
        <p className="muted" data-testid="headline">
          {page?.headline}
        </p>
      </header>
      <QueryStatus query={paging.answer} />
      {page && (
        <RowsUnder filter={filter}>
          {page.results.length > 0 && <Results results={page.results} />}
          {slices.length > 0 && <IssuedSlices slices={slices} />}
          <Timeline page={page} paging={paging} dated={dated} onDates={setDated} />
        </RowsUnder>
      )}
      {issuing && <SliceDialog client={client} onClose={() => setIssuing(false)} />}
    </div>
  );
}
