//! What the window and `show` read: dashboards, rows and runs.

pub(crate) mod dashboard;
pub(crate) mod overview;
pub(crate) mod rows;
pub(crate) mod runs;
