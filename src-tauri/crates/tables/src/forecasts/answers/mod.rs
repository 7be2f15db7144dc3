//! A module for each kind of answer that a forecast can give. Each grades the measures that are its own.

mod call;
pub(super) mod estimate;
mod number;
pub(super) mod outcomes;
mod range;
mod rank;
