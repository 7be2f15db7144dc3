//! From prices to settlements and regimes. Records in, records out: no I/O and no clock.

mod calendar;
mod regimes;
mod series;
mod settle;

pub use regimes::{describe_rule, label_regimes};
pub use series::Prices;
pub use settle::{CallCounts, settle};
