//! Dashboards, charts, and the rows behind them.

use backsight_api::{
    CasePage, Chart, Dashboard, DimensionValues, Dimensions, Filter, History, PictureOptions, Query, RowPage, RowQuery,
    RowTable, RunDetail, Theme,
};

use crate::dialogs;

commands! {
    fn dimensions(session, _window, filter: Filter) -> Dimensions {
        session.read(|store, progress| store.dimensions(&filter, progress))
    }

    fn dimension_values(session, _window, filter: Filter, dimension: String, search: String) -> DimensionValues {
        session.read(|store, progress| store.dimension_values(&filter, &dimension, &search, progress))
    }

    fn dashboard(session, _window, query: Query) -> Dashboard {
        session.dashboard(&query)
    }

    fn chart(session, _window, query: Query, id: String, width: u32, most_height: Option<u32>, theme: Theme) -> Chart {
        session.read(|store, progress| store.chart(&query, &id, (width, most_height), theme, progress))
    }

    fn save_chart(session, window, query: Query, id: String, options: PictureOptions, format: String) -> Option<String> {
        let Some(path) = dialogs::chart_file(&window, &format!("{}-{id}", query.view), &format) else { return Ok(None) };
        session.read(|store, progress| store.save_chart(&query, Some(&id), &options, &path, progress))?;
        Ok(Some(path.display().to_string()))
    }

    fn rows(session, _window, query: RowQuery) -> RowPage {
        session.read(|store, progress| store.rows(&query, progress))
    }

    fn history(session, _window, filter: Filter, table: RowTable, row: u32) -> History {
        session.read(|store, progress| store.history(&filter, table, row, progress))
    }

    fn cases(session, _window, query: Query, search: String, offset: u32, limit: u32) -> CasePage {
        session.read(|store, progress| store.cases(&query, &search, offset, limit, progress))
    }

    fn run(session, _window, filter: Filter, table: RowTable, row: u32) -> RunDetail {
        session.read(|store, progress| store.run(&filter, table, row, progress))
    }
}
