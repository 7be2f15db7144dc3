//! The one way from rows to a `Figure`: a sample is graded, and its figures get a value and then a claim.

mod cases;
mod cohorts;
mod dependence;
mod explanation;
mod family;
mod graded_sample;
mod limits;
mod pairing;
mod protocol;
mod row_rule;
mod sample;
mod sharing;
mod standing;
pub(crate) mod wording;

pub(crate) use cases::CaseRuns;
pub(crate) use dependence::{Dependence, days_of};
pub(crate) use family::{test_family, widen};
pub(crate) use graded_sample::{GradedSample, Mark};
pub(crate) use pairing::{Pairing, allowing_for_drift, sequential_test};
pub(crate) use sample::{Sample, figure_table, rows_in};
pub(crate) use sharing::{LastScored, cross_section};
pub(crate) use standing::{Answers, BaselineKind, BaselineScores, PairedScores};
