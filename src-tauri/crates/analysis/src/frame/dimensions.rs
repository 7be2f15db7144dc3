//! What a table can be filtered and split by.

use std::cmp::Ordering;
use std::collections::HashSet;

use backsight_record::words::tally;
use backsight_record::{BLANK, Result};
use serde::Serialize;
use specta::Type;

use super::{CALENDAR, Frame, RowId, failed};

#[derive(Debug, Clone, Serialize, Type)]
pub struct Dimension {
    pub name: String,
    pub distinct: u32,
    pub calendar: bool,
}

#[derive(Debug, Clone, Serialize, Type)]
pub struct DimensionValue {
    pub value: String,
    pub count: u32,
}

/// The first values, and how many there are.
#[derive(Debug, Clone, Serialize, Type)]
pub struct DimensionValues {
    pub values: Vec<DimensionValue>,
    pub total: u32,
}

/// Numbers by size, then text with `v2` before `v10`, then the blank.
pub(crate) fn natural_order(a: &str, b: &str) -> Ordering {
    let number = |text: &str| text.parse::<f64>().ok().filter(|number| number.is_finite());
    let by_value = || match (number(a), number(b)) {
        (Some(a), Some(b)) => a.total_cmp(&b),
        (None, None) => natord::compare_ignore_case(a, b),
        (a, b) => b.is_some().cmp(&a.is_some()),
    };
    (a == BLANK).cmp(&(b == BLANK)).then_with(by_value).then_with(|| a.cmp(b))
}

impl Frame {
    pub fn dimension_names(&self) -> impl Iterator<Item = &str> {
        let mut columns = HashSet::new();
        // `due.year` is offered only where it differs from `year`.
        self.dimensions.iter().filter(move |(_, column)| columns.insert(column)).map(|(name, _)| name.as_str())
    }

    /// How many values, other than the blank, these rows have.
    pub fn distinct(&self, rows: &[RowId], dimension: &str) -> Result<usize> {
        let Some(column) = self.column_of(dimension) else { return Ok(0) };
        let values = self.data.column(column).and_then(|column| column.take_slice(rows)).map_err(failed)?;
        values.drop_nulls().n_unique().map_err(failed)
    }

    /// The dimensions that hold a value.
    pub fn dimensions(&self, rows: &[RowId]) -> Result<Vec<Dimension>> {
        let describe = |name: &str| {
            let calendar = CALENDAR.contains(&name.trim_start_matches("due."));
            Ok(Dimension { name: name.to_owned(), distinct: tally(self.distinct(rows, name)?), calendar })
        };
        let all: Vec<Dimension> = self.dimension_names().map(describe).collect::<Result<_>>()?;
        Ok(all.into_iter().filter(|dimension| dimension.distinct > 0).collect())
    }

    /// The finest calendar unit that gives these rows no more than `most` periods; nothing if they have no dates.
    pub fn fitting_period(&self, rows: &[RowId], most: usize) -> Result<Option<&'static str>> {
        let mut coarsest = None;
        for unit in CALENDAR {
            match self.distinct(rows, unit)? {
                0 => {}
                periods if periods <= most => return Ok(Some(unit)),
                _ => coarsest = Some(unit),
            }
        }
        Ok(coarsest)
    }
}
