//! What the window and `show` read: dashboards, rows and runs.

pub(crate) mod dashboard;
mod exchanges;
pub(crate) mod overview;
mod rows;
pub(crate) mod runs;
pub(crate) mod saved;
