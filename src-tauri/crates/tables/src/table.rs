//! One kind of row.

use std::collections::BTreeMap;
use std::sync::Arc;

use backsight_record::words::to_u32;
use backsight_record::{Catalog, Name, TableKind, Zone};
use chrono::NaiveDate;

use crate::{Frame, RowId, Versions};

/// The same rows twice: as columns to filter and group, and as typed values to grade.
pub struct Table<R> {
    pub rows: Vec<R>,
    pub frame: Frame,
    /// How many bad rows imports left out of each dataset.
    pub skipped: BTreeMap<Name, u32>,
    /// How many batches are kept from this reader, as filed under the wrong client.
    pub withheld: u32,
    /// How each derived regime was derived, by dimension.
    pub rules: BTreeMap<Name, Name>,
    /// For each dataset that has one: the system that the others are held against.
    pub references: BTreeMap<Name, Name>,
    /// Whether any row may have a reference, from such a system or from its own file.
    pub has_references: bool,
    /// The same for every table.
    pub versions: Arc<Versions>,
}

impl<R> Table<R> {
    /// `is_its` picks the kinds of file whose bad rows would have been among these.
    pub(crate) fn new(rows: Vec<R>, frame: Frame, catalog: &Catalog, is_its: impl Fn(TableKind) -> bool) -> Self {
        let mut skipped = BTreeMap::new();
        for (row, _) in catalog.skipped.iter().filter(|(row, entry)| is_its(row.table) && entry.stands()) {
            *skipped.entry(row.dataset.clone()).or_default() += 1;
        }
        // The house sees such a batch as retracted. A client sees only that there was one.
        let mut withheld = 0;
        if catalog.batches.is_empty() {
            withheld = to_u32(catalog.withheld.values().map(|batches| batches.len()).sum());
        }
        Self {
            rows,
            frame,
            skipped,
            withheld,
            rules: BTreeMap::new(),
            references: BTreeMap::new(),
            has_references: false,
            versions: Arc::default(),
        }
    }

    /// With what it shares with the other tables of its snapshot.
    pub(crate) fn placed(self, versions: &Arc<Versions>, zone: Zone, today: NaiveDate) -> Self {
        Self { versions: versions.clone(), frame: self.frame.on_calendar(zone, today), ..self }
    }

    pub fn row(&self, id: RowId) -> &R {
        &self.rows[id as usize]
    }
}
