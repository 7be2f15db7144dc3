//! A table's cells as columns, to filter, group and sort. Everything here answers with row numbers.

mod arrange;
mod build;
mod column;
mod dimensions;
mod listing;
mod merge;

use std::collections::BTreeMap;
use std::sync::LazyLock;

use backsight_record::{BLANK, Error, Filter, Result};
use chrono::NaiveDate;
use serde::{Deserialize, Serialize};

pub(crate) use self::arrange::{CALENDAR, DERIVED_PREFIX};
pub(crate) use self::build::FrameBuilder;
pub(crate) use self::column::{BLANK_CODE, Column};
pub(crate) use self::dimensions::natural_order;
pub use self::dimensions::{Dimension, DimensionValue, DimensionValues};
pub use self::listing::Value;
pub(crate) use self::merge::Source;

/// Starts the name of a column that came from a file's own, so that none can shadow Backsight's.
pub const FILE_PREFIX: &str = "file.";

pub(crate) const REGIME_PREFIX: &str = "regime.";
const DAY: &str = "due.day";

/// Blank in a row that a later forecast on its question supersedes.
const LAST: &str = "#last";

pub(crate) type RowId = u32;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Columns {
    pub rows: u32,
    /// Backsight's own that a listing shows, in order, and whether each is a dimension.
    own: Vec<(String, bool)>,
    pub by_name: BTreeMap<String, Column>,
}

impl Columns {
    /// A column that is not there is blank in every row.
    pub fn get(&self, name: &str) -> &Column {
        static NOTHING: LazyLock<Column> = LazyLock::new(Column::default);
        self.by_name.get(name).unwrap_or(&NOTHING)
    }
}

pub(crate) struct Frame {
    pub columns: Columns,
    /// The columns that a listing shows, in order.
    pub listed: Vec<String>,
    /// Each dimension's name and column.
    dimensions: Vec<(String, String)>,
}

/// Keeps the rows whose cell passes a test, which is made once for each distinct value.
fn keep(rows: &mut Vec<RowId>, column: &Column, test: impl Fn(Option<&str>) -> bool) {
    if column.is_constant() {
        rows.truncate(if test(column.text(0)) { usize::MAX } else { 0 });
    } else if rows.len() < column.values as usize {
        rows.retain(|&row| test(column.text(row)));
    } else {
        let (passes, mut kept) = (column.by_code(test), 0);
        // Without a branch, since which rows pass is as good as random.
        for place in 0..rows.len() {
            rows[kept] = rows[place];
            kept += usize::from(passes[column.code(rows[kept]) as usize]);
        }
        rows.truncate(kept);
    }
}

/// The rows of each value, in no order. A cell that spells out the blank counts as one.
fn split(rows: Vec<RowId>, column: &Column) -> Vec<(&str, Vec<RowId>)> {
    let name = |code: u32| column.value(code).unwrap_or(BLANK);
    let mut groups: Vec<(&str, Vec<RowId>)> = if column.is_constant() {
        vec![(name(column.code(0)), rows)]
    } else if rows.len() < column.values as usize {
        let mut groups: foldhash::HashMap<u32, Vec<RowId>> = Default::default();
        rows.into_iter().for_each(|row| groups.entry(column.code(row)).or_default().push(row));
        groups.into_iter().map(|(code, rows)| (name(code), rows)).collect()
    } else {
        let mut groups = vec![Vec::new(); column.values as usize + 1];
        rows.into_iter().for_each(|row| groups[column.code(row) as usize].push(row));
        (0..).map(name).zip(groups).collect()
    };
    let blank: Vec<RowId> = groups.extract_if(.., |(name, _)| *name == BLANK).flat_map(|(_, rows)| rows).collect();
    groups.push((BLANK, blank));
    groups.retain(|(_, rows)| !rows.is_empty());
    groups
}

impl Frame {
    fn column_of(&self, dimension: &str) -> Option<&str> {
        let exact = self.dimensions.iter().find(|(name, _)| name == dimension);
        let found = exact.or_else(|| self.dimensions.iter().find(|(name, _)| name.eq_ignore_ascii_case(dimension)));
        found.map(|(_, column)| column.as_str())
    }

    pub fn has_dimension(&self, dimension: &str) -> bool {
        self.column_of(dimension).is_some()
    }

    /// A dimension that this table lacks is blank in every row.
    fn values_of(&self, dimension: &str) -> &Column {
        self.columns.get(self.column_of(dimension).unwrap_or_default())
    }

    /// The rows under a filter. A client is not among its conditions here: it has already set the scope.
    pub fn select(&self, filter: &Filter) -> Result<Vec<RowId>> {
        let (from, to) = (filter.from.as_deref().map(day).transpose()?, filter.to.as_deref().map(day).transpose()?);
        if let (Some(first), Some(last)) = (&filter.from, &filter.to)
            && from > to
        {
            return Err(Error::usage(format!("The first day, {first}, is after the last, {last}.")));
        }
        let mut wanted: BTreeMap<&str, foldhash::HashSet<&str>> = BTreeMap::new();
        for condition in filter.conditions.iter().filter(|condition| condition.client().is_none()) {
            let value = if condition.value.is_empty() { BLANK } else { &condition.value };
            wanted.entry(&condition.dimension).or_default().insert(value);
        }
        let mut rows: Vec<RowId> = (0..self.columns.rows).collect();
        for (dimension, values) in wanted {
            keep(&mut rows, self.values_of(dimension), |value| values.contains(value.unwrap_or(BLANK)));
        }
        if filter.last_only {
            keep(&mut rows, self.columns.get(LAST), |mark| mark.is_some());
        }
        if from.is_some() || to.is_some() {
            let is_within =
                |day: &str| from.as_deref().is_none_or(|from| day >= from) && to.as_deref().is_none_or(|to| day <= to);
            keep(&mut rows, self.columns.get(DAY), |day| day.is_some_and(is_within));
        }
        Ok(rows)
    }

    /// The rows split by their values of these dimensions, in the values' natural order.
    pub fn group(&self, rows: &[RowId], dimensions: &[impl AsRef<str>]) -> Vec<(Vec<String>, Vec<RowId>)> {
        let mut groups = vec![(Vec::<String>::new(), rows.to_vec())];
        for column in dimensions.iter().map(|dimension| self.values_of(dimension.as_ref())) {
            let refine = |(values, rows): (Vec<String>, Vec<RowId>)| {
                let mut parts = split(rows, column);
                parts.sort_by(|a, b| natural_order(a.0, b.0));
                parts.into_iter().map(move |(value, rows)| ([values.as_slice(), &[value.to_owned()]].concat(), rows))
            };
            groups = groups.into_iter().flat_map(refine).collect();
        }
        groups.iter_mut().for_each(|(_, rows)| rows.sort_unstable());
        groups
    }

    /// Those of the rows that have these values.
    pub fn having<'a>(&self, rows: &[RowId], values: impl Iterator<Item = (&'a str, &'a str)>) -> Vec<RowId> {
        let mut rows = rows.to_vec();
        for (dimension, value) in values {
            keep(&mut rows, self.values_of(dimension), |own| own.unwrap_or(BLANK) == value);
        }
        rows
    }
}

fn day(text: &str) -> Result<String> {
    let day = text
        .trim()
        .parse::<NaiveDate>()
        .ok()
        .map(|day| day.to_string())
        .filter(|day| day.len() == 10 && !day.starts_with('0'));
    day.ok_or_else(|| Error::usage(format!("\"{text}\" is not a date.")).hint("Write it as YYYY-MM-DD."))
}
