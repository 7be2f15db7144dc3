//! What a table can be filtered and split by.

use std::cmp::Ordering;
use std::collections::HashSet;

use backsight_record::BLANK;
use backsight_record::words::tally;
use serde::Serialize;
use specta::Type;

use super::{CALENDAR, Frame, RowId};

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

    /// The days that any row has.
    pub fn days(&self) -> impl Iterator<Item = &str> {
        self.columns.get(super::DAY).by_code(|day| day).into_iter().flatten()
    }

    /// How many of these rows have each of a dimension's values. The blank comes first.
    pub fn counts(&self, rows: &[RowId], dimension: &str) -> impl Iterator<Item = (Option<&str>, u32)> + use<'_> {
        let column = self.values_of(dimension);
        let mut counts = vec![0; column.values as usize + 1];
        match column.is_constant() {
            true => counts[column.code(0) as usize] = tally(rows.len()),
            false => rows.iter().for_each(|&row| counts[column.code(row) as usize] += 1),
        }
        (0..).zip(counts).filter(|(_, count)| *count > 0).map(|(code, count)| (column.value(code), count))
    }

    /// How many values, other than the blank, these rows have.
    pub fn distinct(&self, rows: &[RowId], dimension: &str) -> usize {
        let column = self.values_of(dimension);
        let mut is_seen = vec![false; column.values as usize + 1];
        let rows = if column.is_constant() { &rows[..rows.len().min(1)] } else { rows };
        rows.iter().for_each(|&row| is_seen[column.code(row) as usize] = true);
        is_seen[1..].iter().filter(|&&is_seen| is_seen).count()
    }

    /// The dimensions that hold a value.
    pub fn dimensions(&self, rows: &[RowId]) -> Vec<Dimension> {
        let describe = |name: &str| {
            let calendar = CALENDAR.contains(&name.trim_start_matches("due."));
            Dimension { name: name.to_owned(), distinct: tally(self.distinct(rows, name)), calendar }
        };
        self.dimension_names().map(describe).filter(|dimension| dimension.distinct > 0).collect()
    }

    /// The finest calendar unit that gives these rows no more than `most` periods; nothing if they have no dates.
    pub fn fitting_period(&self, rows: &[RowId], most: usize) -> Option<&'static str> {
        let mut coarsest = None;
        for unit in CALENDAR {
            match self.distinct(rows, unit) {
                0 => {}
                periods if periods <= most => return Some(unit),
                _ => coarsest = Some(unit),
            }
        }
        coarsest
    }
}
