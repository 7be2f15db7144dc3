//! Ship or hold: plans, the gate, decisions and the release report.

pub(crate) mod decide;
pub(crate) mod declare;
mod plan_names;
pub(crate) mod readiness;
pub(crate) mod register;
mod report;
