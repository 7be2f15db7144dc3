//! One snapshot's tables, of which every view, study and gate is asked.

use std::ops::Deref;

use backsight_tables::Tables;

use crate::rows::LastListing;

pub struct Analysis {
    tables: Tables,
    pub(crate) last_listing: LastListing,
}

impl From<Tables> for Analysis {
    fn from(tables: Tables) -> Self {
        Self { tables, last_listing: LastListing::default() }
    }
}

impl Deref for Analysis {
    type Target = Tables;

    fn deref(&self) -> &Tables {
        &self.tables
    }
}
