//! Choosing, previewing and importing files.

use backsight_api::{ImportPreview, ImportReport, ImportRequest, Inspection};

use crate::dialogs;

commands! {
    fn choose_import(session, window) -> Option<Inspection> {
        dialogs::files_to_import(&window).map(|paths| session.inspect(paths)).transpose()
    }

    fn choose_import_folder(session, window) -> Option<Inspection> {
        dialogs::folder(&window, "Import a folder").map(|path| session.inspect(vec![path])).transpose()
    }

    fn inspect(session, _window, paths: Vec<String>) -> Inspection {
        session.inspect(paths)
    }

    fn preview_import(session, _window, request: ImportRequest) -> ImportPreview {
        session.preview_import(&request)
    }

    fn import_files(session, _window, request: ImportRequest) -> ImportReport {
        session.import(&request)
    }
}
