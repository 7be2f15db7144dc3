//! A table's rows as a polars frame, and the queries on it. Each answers with row numbers, in the table's order unless
//! it sorts.

mod arrange;
mod bins;
mod build;
mod cells;
mod conditions;
mod dimensions;
mod labels;
mod listing;
mod select;

use std::collections::HashMap;
use std::sync::Mutex;

use backsight_record::{ColumnType, Result, Zone};
use chrono::NaiveDate;
use polars::prelude::{Column, DataFrame, IntoLazy, LazyFrame, col};

pub use self::bins::round_cuts;
pub(crate) use self::build::{FrameBuilder, Layout};
pub use self::dimensions::{Dimension, DimensionValue, DimensionValues, is_calendar, natural_order};
use self::labels::{Labels, Source};
pub use self::select::group_order;
use crate::columns::{OrInternal, column_of, read_all, taken, whole_numbers};

/// Starts the name of a column that came from a file's own, so that none can shadow Backsight's.
pub const FILE_PREFIX: &str = "file.";

/// Starts the name of a numeric dimension that is split by each of its values, and not into bins.
const EACH_PREFIX: &str = "each.";

const REGIME_PREFIX: &str = "regime.";

/// The day that the calendar dimensions follow.
const DAY: &str = "#day";

/// False in a row that a later forecast on its question supersedes.
const LAST: &str = "#last";

/// In a query: each row's number in the table.
const ROW: &str = "#row";

pub type RowId = u32;

pub struct Frame {
    /// A column that is null in every row is not in it.
    data: DataFrame,
    /// The columns that a listing shows, in order.
    pub listed: Vec<String>,
    types: HashMap<String, ColumnType>,
    /// Each dimension's name, and where its values come from.
    dimensions: Vec<(String, Source)>,
    /// The same for Backsight's other columns, which are used only where they are asked for by name.
    fields: Vec<(String, Source)>,
    /// Those that have been asked for.
    labels: Mutex<HashMap<Source, Labels>>,
    /// The files' own columns as numbers, likewise. Nothing for one that is text.
    numbers: Mutex<HashMap<String, Option<Column>>>,
    zone: Zone,
    /// What a relative date counts back from.
    today: NaiveDate,
}

impl Frame {
    pub(crate) fn on_calendar(self, zone: Zone, today: NaiveDate) -> Self {
        Self { zone, today, ..self }
    }

    fn column(&self, name: &str) -> Option<&Column> {
        column_of(&self.data, name)
    }

    /// Some rows of some columns, with the rows' numbers.
    fn rows_of(&self, rows: &[RowId], columns: Vec<Column>) -> Result<DataFrame> {
        let mut frame = DataFrame::new(self.data.height(), columns).or_internal()?;
        if rows.len() < frame.height() || !rows.is_sorted() {
            frame = taken(&frame, rows)?;
        }
        frame.with_column(whole_numbers(ROW, rows.to_vec())).or_internal()?;
        Ok(frame)
    }

    fn query(&self, rows: &[RowId], columns: Vec<Column>) -> Result<LazyFrame> {
        Ok(self.rows_of(rows, columns)?.lazy())
    }
}

/// Runs a query, and gives the numbers of the rows that it leaves.
fn row_ids(query: LazyFrame) -> Result<Vec<RowId>> {
    read_all(ROW, &query.select([col(ROW)]).collect().or_internal()?)
}
