//! What a store says about how to read a row.

use std::collections::BTreeMap;

use backsight_record::{Catalog, Name, Probability, Zone};

pub(super) struct StoreSettings {
    pub zone: Zone,
    /// For times with no offset, and whether somebody chose it.
    pub reading_zone: Zone,
    pub has_reading_zone: bool,
    /// What each conviction level means, by its name in lower case.
    pub levels: BTreeMap<Name, Option<Probability>>,
}

impl StoreSettings {
    pub fn of(catalog: &Catalog) -> Self {
        Self {
            zone: catalog.zone(),
            reading_zone: catalog.reading_zone(),
            has_reading_zone: catalog.has_reading_zone(),
            levels: catalog.levels.keys().map(|name| (name.clone(), catalog.confidence_of(name))).collect(),
        }
    }

    pub fn confidence_of(&self, level: &str) -> Option<Probability> {
        *self.levels.get(level.to_lowercase().as_str())?
    }
}
