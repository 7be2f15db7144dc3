//! Tables by any two dimensions, SQL, saved views and exports.

use backsight_api::{
    Destination, ExportPlan, ExportReport, ExportRequest, Filter, Grid, GridRequest, SavedLine, SavedView, Sql,
    SqlPage, SqlTable,
};

use crate::dialogs;

commands! {
    fn grid(session, _window, filter: Filter, request: GridRequest) -> Grid {
        session.read(|store, progress| store.grid(&filter, &request, progress))
    }

    fn query(session, _window, filter: Filter, sql: Sql) -> SqlPage {
        session.read(|store, progress| store.query(&filter, &sql, false, progress))
    }

    fn query_tables(session, _window, filter: Filter) -> Vec<SqlTable> {
        session.read(|store, progress| store.query_tables(&filter, progress))
    }

    fn saved_views(session, _window) -> Vec<SavedLine> {
        session.read(|store, _| store.saved_views())
    }

    fn save_view(session, _window, view: SavedView) -> String {
        session.read(|store, _| store.save_view(view))
    }

    fn forget_view(session, _window, name: String) -> String {
        session.read(|store, _| store.forget_view(&name))
    }

    fn plan_export(session, _window, request: ExportRequest) -> ExportPlan {
        session.read(|store, progress| store.plan_export(&request, progress))
    }

    fn export_table(session, window, request: ExportRequest, format: String) -> Option<ExportReport> {
        let Some(path) = dialogs::export_file(&window, request.table.name(), &format) else { return Ok(None) };
        session.read(|store, progress| store.export(&request, Destination::File(&path), progress)).map(Some)
    }
}
