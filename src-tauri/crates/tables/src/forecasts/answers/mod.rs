//! A module for each kind of answer that a forecast can give. Each grades the measures that are its own.

mod call;
mod number;
mod range;
