//! What a person can do with a batch once it is stored.

pub(crate) mod annotate;
pub(crate) mod list;
pub(crate) mod misfiled;
mod undoing;
pub(crate) mod withholding_plan;
