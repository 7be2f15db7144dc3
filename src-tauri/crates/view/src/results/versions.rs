//! The order of versions, as it is shown.

use backsight_record::named_enum;
use serde::Serialize;
use specta::Type;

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
