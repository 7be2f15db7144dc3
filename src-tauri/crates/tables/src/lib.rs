//! The one read path: verified segments become polars frames, which are folded, joined and queried here.
//!
//! | Module | Does |
//! |---|---|
//! | `columns` | Turns any record type into typed columns, and back |
//! | `records` | Holds every revision of the bulk kinds as frames, and folds those of the keys that are asked for |
//! | `forecasts`, `runs`, `reported` | Join the folded records into a row for each forecast, run, expected skill and figure |
//! | `frame` | Filters, groups, counts, searches and sorts those rows |
//! | `sql` | Answers a person's own query over typed columns |
//! | `cache` | Keeps the frames of a large store as Arrow IPC |

mod cache;
mod columns;
mod dimensions;
mod facts;
mod forecasts;
mod frame;
mod grade;
mod interner;
pub mod parallel;
mod records;
mod reported;
mod runs;
pub mod sql;
mod table;
mod tables;
#[cfg(test)]
mod tests;
mod versions;

pub use cache::Cache;
pub use dimensions::Dimensions;
pub use facts::{Clock, Facts, Flag, RowContext};
pub use forecasts::{ForecastRow, SeveralOutcomes};
pub use frame::{
    Dimension, DimensionValue, DimensionValues, FILE_PREFIX, Frame, RowId, group_order, is_calendar, natural_order,
    round_cuts,
};
pub use grade::{Grade, Graded};
pub use records::{Key, Keys, NewRecords, PackedRecords, QuestionBlocks, Records, UnsavedColumns, key_of, keys_of};
pub use reported::ReportedRow;
pub use runs::{Assessment, GraderKey, Judged, KIND, Pair, RouteRow, RunRow, Tried, assess};
pub use table::Table;
pub use tables::{LEAST_NAMES, Tables};
pub use versions::{Version, Versions, stem};
