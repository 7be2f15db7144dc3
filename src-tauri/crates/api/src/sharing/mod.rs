//! Who else sees the record: clients, their slices, and a team.

pub(crate) mod clients;
pub(crate) mod integrity;
pub(crate) mod issuers;
pub(crate) mod slices;
pub(crate) mod team;
