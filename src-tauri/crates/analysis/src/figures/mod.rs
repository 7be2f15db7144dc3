//! The one way from rows to a `Figure`: a sample is graded into a draft, which gets a value and then a claim.

mod cases;
mod cohorts;
mod contest;
mod dependence;
mod draft;
mod explanation;
mod limits;
mod pairing;
mod protocol;
mod sample;
mod sharing;
mod sieve;
mod standing;
pub(crate) mod wording;

pub(crate) use cases::Tally;
pub(crate) use contest::{test_family, widen};
pub(crate) use dependence::{Dependence, days_of};
pub(crate) use draft::{Draft, Mark};
pub(crate) use pairing::{Pairing, allowing_for_drift, sequential_test};
pub(crate) use sample::{Sample, figure_table, rows_in};
pub(crate) use sharing::{LastScored, cross_section};
pub(crate) use standing::{Answers, Contest, Rival, RivalKind};
