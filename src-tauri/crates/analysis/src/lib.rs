//! Records to frames, and frames to figures and claims. No I/O and no clock: the same ledger and evaluation time
//! give the same figures.

mod calibration;
mod cards;
mod clients;
mod compare;
mod detail;
mod direction;
mod edge;
mod failures;
mod figures;
mod frame;
mod free_rule;
mod gate;
mod gauges;
mod graders;
mod heat_map;
mod history;
mod maturity;
mod parallel;
mod queue;
mod ranges;
mod report;
mod reported;
mod returns;
mod routing;
mod rows;
mod runs;
mod studies;
mod tables;
mod timeline;
mod versions;

pub use detail::{RunDetail, VerdictLine};
pub use frame::{Dimension, DimensionValue, DimensionValues, FILE_PREFIX, Value};
pub use graders::{Grader, Trust, Waiting};
pub use history::{Field, History, HistoryEvent};
pub use queue::{Queue, QueueItem, settled_by_hand};
pub use report::{Extent, Query, Report};
pub use rows::{Drill, ExportStatus, Listing, Row, RowColumn, RowPage, RowQuery, RowTable, Sort, TIMES};
pub use tables::{Dimensions, ForecastColumns, Tables};

pub use gate::{GateRequest, decision_line, default_rules, kept, shifts};
pub use maturity::promotion;
pub use versions::{BehaviourName, DatasetNames};

pub use clients::{ClientLine, ClientPage, ProfileResult, Saying, holds_words};
