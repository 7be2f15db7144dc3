//! One store: opening it, reading it into a snapshot, appending to it and copying it.

pub(crate) mod access;
pub(crate) mod backup;
mod own_lists;
pub(crate) mod reading;
pub(crate) mod snapshot;
pub(crate) mod writing;
pub(crate) mod zone;
