//! Rows, and what they can be filtered by. Each read takes its scope from the filter.

use backsight_analysis::{History, RowPage, RowQuery, RowTable};
use backsight_record::{Progress, Result};
use backsight_tables::{DimensionValues, Dimensions};
use backsight_view::Filter;

use crate::Backsight;

impl Backsight {
    pub fn rows(&self, query: &RowQuery, progress: &Progress) -> Result<RowPage> {
        self.snapshot(&query.filter.scope()?, progress)?.tables.rows(query)
    }

    /// `row` is an id from [`Self::rows`] under the same filter.
    pub fn history(&self, filter: &Filter, table: RowTable, row: u32, progress: &Progress) -> Result<History> {
        self.snapshot(&filter.scope()?, progress)?.tables.history(table, row)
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
