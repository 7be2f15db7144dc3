//! Ship or hold: plans, the gate, decisions and the release report.

pub(crate) mod decide;
pub(crate) mod declare;
pub(crate) mod plan_names;
pub(crate) mod readiness;
pub(crate) mod register;
pub(crate) mod report;
