//! Who else sees the record: clients, their slices, and a team.

mod client_record;
pub(crate) mod clients;
mod integrity;
pub(crate) mod issuers;
pub(crate) mod reader;
pub(crate) mod slices;
mod team;
