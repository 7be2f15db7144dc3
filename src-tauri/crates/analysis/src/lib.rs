//! Records to frames, and frames to figures and claims. No I/O and no clock: the same ledger and evaluation time
//! give the same figures.

mod calibration;
mod compare;
mod detail;
mod direction;
mod edge;
mod figures;
mod frame;
mod graders;
mod heat_map;
mod history;
mod queue;
mod ranges;
mod report;
mod reported;
mod returns;
mod routing;
mod rows;
mod runs;
mod tables;
mod timeline;

pub use detail::{RunDetail, VerdictLine};
pub use frame::{Dimension, DimensionValue, DimensionValues, FILE_PREFIX, Value};
pub use graders::{Grader, Trust, Waiting};
pub use history::{Field, History, HistoryEvent};
pub use queue::{Queue, QueueItem};
pub use report::{Extent, Query, Report};
pub use rows::{Drill, ExportStatus, Listing, Row, RowColumn, RowPage, RowQuery, RowTable, Sort};
pub use tables::{Dimensions, Tables};
