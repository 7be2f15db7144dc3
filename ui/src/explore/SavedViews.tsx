import "./explore.css";

import { useMutation, useQuery } from "@tanstack/react-query";

import { call } from "../backend/call";
import { storeKey, useReading } from "../backend/reading";
import { commands, type Query, type SavedLine } from "../bindings";
import { Icon } from "../controls/Icon";
import { announce, announceFailure } from "../controls/toasts";
import { capitalised, counted } from "../controls/words";
import { Answered } from "../plans/Answered";
import type { Place } from "../shell/place";
import { opening, unshown } from "./opening";

async function readLead(query: Query) {
  const { panel } = await call(commands.dashboard(query));
  return panel?.figures[0];
}

export function SavedViews({ place, onMove }: { place: Place; onMove: (change: Partial<Place>) => void }) {
  const { store } = useReading();
  // The list is no part of the store, so the store's revision says nothing of it.
  const saved = useQuery({
    queryKey: storeKey(store, "saved"),
    queryFn: () => call(commands.savedViews()),
    gcTime: 0,
    staleTime: 0,
  });
  const task = useMutation({
    mutationFn: (work: () => Promise<string | undefined>) => work(),
    onSuccess: async (said) => {
      await saved.refetch();
      if (said !== undefined) announce(said);
    },
    onError: announceFailure,
  });
  const open = useMutation({
    mutationFn: ({ request }: SavedLine) => opening(request, place, readLead),
    onError: announceFailure,
  });
  const arrive = (change: Partial<Place>, { name, request }: SavedLine) => {
    onMove(change);
    const left = unshown(request, change);
    if (left.length > 0)
      announce(`“${name}” opens with no split by ${left.join(" or ")}.`, "Its export has every split.");
  };
  const exportView = ({ request, format }: SavedLine) =>
    task.mutate(async () => (await call(commands.exportTable(request, format)))?.summary);

  return (
    <Answered answer={saved}>
      {(views) =>
        views.length === 0 ? (
          <div className="empty" data-testid="empty">
            <Icon name="forecasts" />
            <h1>No view is saved yet</h1>
            <p className="muted">Set up a view, a table or a query, and choose Save view… at the end of its tabs.</p>
          </div>
        ) : (
          <>
            <header className="page-head">
              <h1 data-testid="headline">{counted(views.length, "saved view")}</h1>
              <p className="muted">
                Each runs on today’s rows. They are yours, on this computer, and do not travel with the store.
              </p>
            </header>
            <section className="card">
              <table className="table saved-views" aria-label="Saved views">
                <tbody>
                  {views.map((view) => (
                    <tr key={view.name} data-testid="saved-view">
                      <th scope="row">
                        <button
                          className="link strong"
                          data-testid="saved-open"
                          aria-busy={(open.isPending && open.variables === view) || undefined}
                          // Given here, `onSuccess` is dropped if the person has gone to another page meanwhile.
                          onClick={() => open.mutate(view, { onSuccess: arrive })}
                        >
                          {view.name}
                        </button>
                        <p className="muted small">{capitalised(view.summary)}</p>
                      </th>
                      <td className="numeric">
                        <button
                          className="button"
                          data-testid="saved-export"
                          disabled={task.isPending}
                          onClick={() => exportView(view)}
                        >
                          Export .{view.format}…
                        </button>{" "}
                        <button
                          className="link"
                          data-testid="saved-remove"
                          disabled={task.isPending}
                          onClick={() => task.mutate(() => call(commands.forgetView(view.name)))}
                        >
                          Remove
                        </button>
                      </td>
                    </tr>
                  ))}
                </tbody>
              </table>
            </section>
          </>
        )
      }
    </Answered>
  );
}
