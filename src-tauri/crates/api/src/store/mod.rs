//! One store: opening it, reading it into a snapshot, appending to it and copying it.

pub(crate) mod access;
mod backup;
mod own_lists;
mod reading;
pub(crate) mod snapshot;
pub(crate) mod writing;
mod zone;
