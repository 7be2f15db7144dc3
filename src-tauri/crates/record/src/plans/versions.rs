//! The one order of versions that every view, failure and gate follows.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use specta::Type;

use crate::named_enum;

/// A person's word on which version came before which. These systems swap places until they are in this order.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct VersionOrder {
    /// Oldest first.
    pub systems: Vec<String>,
}

named_enum! {
    /// What gave a version its place.
    PlacedBy {
        Name = "name",
        Date = "date",
        Person = "person",
    }
}

#[derive(Debug, Clone, Serialize, Type)]
pub struct VersionLine {
    pub system: String,
    pub datasets: Vec<String>,
    /// The day of its first run, or else of its first forecast that is no replay.
    pub since: Option<String>,
    pub placed_by: PlacedBy,
}
