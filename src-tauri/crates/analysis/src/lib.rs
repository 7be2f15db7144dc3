//! From tables to figures and claims. It has no clock: the same record and evaluation time give the same figures.

mod analysis;
mod calibration;
mod cards;
mod clients;
mod compare;
mod dashboard;
mod detail;
mod direction;
mod edge;
mod failures;
mod figures;
mod headlines;
mod query;

mod free_rule;
mod gate;
mod gauges;
mod graders;
mod heat_map;
mod history;
mod maturity;

mod queue;
mod ranges;
mod report;
mod reported;
mod returns;
mod routing;
mod rows;
mod runs;
mod studies;

mod timeline;
mod versions;

pub use analysis::Analysis;
pub use clients::{ClientLine, ClientPage, ProfileResult, TimelineEntry, holds_words};
pub use detail::{RunDetail, VerdictLine};
pub use gate::{GateRequest, decision_line, default_rules, kept, shifts};
pub use graders::{Grader, Trust, Waiting};
pub use history::{Field, History, HistoryEvent};
pub use maturity::promotion;
pub use query::{Drill, Extent, Query, Report, RowQuery, RowTable, Sort};
pub use queue::{Queue, QueueItem};
pub use rows::{ExportStatus, Listing, Row, RowColumn, RowPage};
pub use versions::{BehaviourName, DatasetNames};
