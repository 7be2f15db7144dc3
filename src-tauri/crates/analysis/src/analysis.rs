//! One snapshot's tables, of which every view, study and gate is asked.

use std::ops::Deref;
use std::sync::{Arc, Mutex};

use backsight_tables::{RowId, Tables};

use crate::query::{RowQuery, RowTable};

/// All the rows that a query finds, in order, and the columns that they use.
pub(crate) struct Found {
    pub table: RowTable,
    pub columns: Vec<String>,
    pub ids: Vec<RowId>,
}

/// What was last found, so that scrolling does not search and sort again for every page.
type LastListing = Mutex<Option<(RowQuery, Arc<Found>)>>;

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
