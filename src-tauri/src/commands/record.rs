//! The record's batches, and taking one back.

use backsight_api::{AnnotateRequest, BatchInfo, RetractRequest, Retracted};

commands! {
    fn batches(session, _window) -> Vec<BatchInfo> {
        session.read(|store, progress| store.batches(progress))
    }

    fn retract(session, _window, request: RetractRequest) -> Retracted {
        session.write(|store, progress| store.retract(&request, progress))
    }

    fn undo_import(session, _window, batch: String) -> Retracted {
        session.write(|store, progress| store.undo_import(&batch, progress))
    }

    fn annotate(session, _window, request: AnnotateRequest) -> String {
        session.write(|store, progress| store.annotate(&request, progress))
    }
}
