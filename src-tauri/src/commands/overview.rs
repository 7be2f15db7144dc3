//! What needs attention, the news, and the kept sources.

use backsight_api::{AcceptFallRequest, Attention, Filter, News, Refreshed, Registered, SourceLine, SystemId, Waiting};

use crate::dialogs;

commands! {
    fn usual_slices(session, _window, filter: Filter, focus: Option<SystemId>) -> Option<String> {
        session.read(|store, progress| store.usual_slices(&filter, focus.as_ref(), progress))
    }

    fn attention(session, _window) -> Attention {
        session.read(|store, progress| store.attention(progress))
    }

    fn waiting(session, _window) -> Waiting {
        session.read(|store, progress| store.waiting(progress))
    }

    fn news(session, _window, since: Option<String>) -> News {
        session.read(|store, progress| store.news(since.as_deref(), progress))
    }

    fn save_digest(session, window, from: Option<String>, to: Option<String>, format: String) -> Option<String> {
        let Some(path) = dialogs::digest_file(&window, &format) else { return Ok(None) };
        session.read(|store, progress| store.save_digest(from.as_deref(), to.as_deref(), &path, progress)).map(Some)
    }

    fn accept_falls(session, _window, request: AcceptFallRequest) -> Registered {
        session.write(|store, progress| store.accept_falls(&request, progress))
    }

    fn sources(session, _window) -> Vec<SourceLine> {
        session.read(|store, progress| store.sources(progress))
    }

    fn refresh_sources(session, _window) -> Refreshed {
        session.refresh_sources()
    }

    fn forget_source(session, _window, id: String) -> String {
        session.write(|store, _| store.forget_source(&id))
    }
}
