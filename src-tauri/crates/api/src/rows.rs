//! Rows, and what they can be filtered by. Each read takes its scope from the filter.

use backsight_analysis::{DimensionValues, Dimensions, History, RowPage, RowQuery, RowTable};
use backsight_record::{Filter, Progress, Result};

use crate::Backsight;

impl Backsight {
    pub fn rows(&self, query: &RowQuery, progress: &Progress) -> Result<RowPage> {
        self.snapshot(&query.filter.scope()?, progress)?.tables.rows(query)
    }

    /// `row` is an id from [`Self::rows`] under the same filter.
    pub fn history(&self, filter: &Filter, table: RowTable, row: u32, progress: &Progress) -> Result<History> {
        let snapshot = self.snapshot(&filter.scope()?, progress)?;
        match snapshot.tables.question_of(table, row) {
            Some(question) => snapshot.tables.history(&self.ledger_about(&snapshot, question, progress)?, table, row),
            None => snapshot.tables.history(&snapshot.outline, table, row),
        }
    }

    pub fn dimensions(&self, filter: &Filter, progress: &Progress) -> Result<Dimensions> {
        self.snapshot(&filter.scope()?, progress)?.tables.dimensions(filter)
    }

    /// The values that a dimension could be set to, given the rest of the filter.
    pub fn dimension_values(
        &self,
        filter: &Filter,
        dimension: &str,
        search: &str,
        progress: &Progress,
    ) -> Result<DimensionValues> {
        let others = filter.without(dimension);
        self.snapshot(&others.scope()?, progress)?.tables.dimension_values(&others, dimension, search)
    }
}
