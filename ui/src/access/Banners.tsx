import "./banners.css";

import type { StoreInfo } from "../bindings";
import { Icon } from "../controls/Icon";
import type { Actions } from "../shell/actions";
import { roleInWords } from "../team/roles";
import { OutdatedBanner } from "./OutdatedBanner";
import { PastBanner } from "./PastBanner";
import { SliceBanner } from "./SliceBanner";

/** Whose view of the store this is, above every page. */
export function Banners({ store, actions }: { store: StoreInfo; actions: Actions }) {
  const { slice, preview, member } = store.access;
  return (
    <>
      {store.holds_demo && (
        <p className="quiet-banner" data-testid="demo-banner">
          <Icon name="info" />
          {store.demo ? "This is the demo. Its records are" : "This store holds the demo, whose records are"} synthetic
          and say nothing about any real system.
        </p>
      )}
      {member && (
        <p className="quiet-banner" data-testid="team-banner" data-role={member.role}>
          <Icon name="team" />
          <span>
            Team store, as <span className="strong">{member.login}</span>: {roleInWords(member)}.
            {member.role !== "writer" && " Read-only."}
          </span>
        </p>
      )}
      {store.team?.outdated && <OutdatedBanner isWriter={member?.role === "writer"} />}
      {slice && <SliceBanner key={store.path} slice={slice} />}
      {preview !== null && (
        <div className="banner" role="status" data-testid="preview-banner">
          <Icon name="preview" />
          <p>
            <b>A preview of what {preview} sees.</b> Read-only. The store itself still holds everything, so send them a
            slice.
          </p>
          <button className="button" data-testid="leave-preview" onClick={() => actions.viewAs(null)}>
            Leave the preview
          </button>
        </div>
      )}
      {store.as_of && <PastBanner decision={store.as_of} onBack={actions.backToToday} />}
    </>
  );
}
