//! A row for each run, judged by its verdicts and its contract, and a row for each skill that was expected of one.

mod cached;
mod checks;
mod columns;
mod confirming;
mod graders;
mod join;
mod neighbours;
mod planning;
mod routes;
mod row;
mod stored;

use backsight_record::{Catalog, Instant, Progress, Result, TableKind};
use polars::prelude::DataFrame;

pub(crate) use self::cached::CACHED_AS;
pub use self::checks::Judged;
pub use self::columns::KIND;
pub use self::graders::{Assessment, GraderKey, Pair, Tried, assess};
pub use self::routes::RouteRow;
pub use self::row::RunRow;
use crate::{Frame, Records, Table};

pub(crate) struct RunTables {
    pub runs: Table<RunRow>,
    pub routes: Table<RouteRow>,
}

/// Each table's typed rows, and the same rows as a frame.
#[derive(Default)]
struct RunFrames {
    runs: Vec<RunRow>,
    run_frame: DataFrame,
    routes: Vec<RouteRow>,
    route_frame: DataFrame,
}

impl RunFrames {
    fn build(records: &Records, at: Instant, progress: &Progress) -> Result<Self> {
        let joined = join::join(records, at, progress)?;
        let routes = routes::of_runs(&joined);
        let (route_frame, _) = routes::columns(&routes)?;
        let routes = routes.into_iter().map(|route| route.row).collect();
        let (run_frame, _) = columns::columns(&joined)?;
        Ok(Self { runs: joined.into_iter().map(|joined| joined.row).collect(), run_frame, routes, route_frame })
    }

    fn into_tables(self, catalog: &Catalog) -> Result<RunTables> {
        let is_its = |table: TableKind| table == TableKind::Runs;
        Ok(RunTables {
            runs: Table::new(self.runs, Frame::new(self.run_frame, &columns::columns(&[])?.1), catalog, is_its),
            routes: Table::new(self.routes, Frame::new(self.route_frame, &routes::columns(&[])?.1), catalog, is_its),
        })
    }
}
