use std::collections::{BTreeSet, HashSet};

use backsight_record::words::tally;
use backsight_record::{Dims, Name, Result};
use chrono::{Datelike, NaiveDate};
use polars::prelude::*;

use super::{FILE_PREFIX, Frame, ROW, failed};

/// A column that is blank in every row.
pub(super) const NOTHING: &str = "#nothing";
/// Blank in a row that a later forecast on its question supersedes.
pub(super) const LAST: &str = "#last";
/// Finest first.
pub(crate) const CALENDAR: [&str; 5] = ["day", "week", "month", "quarter", "year"];
/// These always mean Backsight's own column. For any other name, a file's own column wins.
const RESERVED: [&str; 9] =
    ["result_kind", "system", "dataset", "subject", "client", "regime", "evidence", "trial", "skill"];

/// Adds one column at a time, each read from the same rows.
pub(crate) struct FrameBuilder<'a, T> {
    rows: &'a [T],
    columns: Vec<Column>,
    listed: Vec<String>,
    dimensions: Vec<(String, String)>,
}

impl<'a, T> FrameBuilder<'a, T> {
    pub fn new(rows: &'a [T]) -> Self {
        let numbers = Column::new(ROW.into(), (0..tally(rows.len())).collect::<Vec<u32>>());
        let nothing = Column::full_null(NOTHING.into(), rows.len(), &DataType::String);
        Self { rows, columns: vec![numbers, nothing], listed: Vec::new(), dimensions: Vec::new() }
    }

    fn add_text<S: AsRef<str>>(&mut self, column: &str, value: impl Fn(&'a T) -> Option<S>) {
        self.columns.push(StringChunked::from_iter_options(column.into(), self.rows.iter().map(value)).into_column());
    }

    pub fn text<S: AsRef<str>>(mut self, name: &str, value: impl Fn(&'a T) -> Option<S>) -> Self {
        self.add_text(name, value);
        self.listed.push(name.to_owned());
        self
    }

    pub fn number(mut self, name: &str, value: impl Fn(&'a T) -> Option<f64>) -> Self {
        self.columns.push(Float64Chunked::from_iter_options(name.into(), self.rows.iter().map(value)).into_column());
        self.listed.push(name.to_owned());
        self
    }

    /// A text column that figures can be filtered and split by.
    pub fn dimension<S: AsRef<str>>(mut self, name: &str, value: impl Fn(&'a T) -> Option<S>) -> Self {
        self.dimensions.push((name.to_owned(), name.to_owned()));
        self.text(name, value)
    }

    /// A dimension whose name comes from the record, in a column that cannot clash with another.
    pub fn regime<S: AsRef<str>>(mut self, name: &str, value: impl Fn(&'a T) -> Option<S>) -> Self {
        let column = format!("regime.{name}");
        self.dimensions.push((name.to_owned(), column.clone()));
        self.text(&column, value)
    }

    pub fn last(mut self, is_last: impl Fn(&'a T) -> bool) -> Self {
        self.add_text(LAST, |row| is_last(row).then_some(""));
        self
    }

    /// Adds the files' own columns and the calendar. Of a row's `dims`, the first to have a value gives it.
    pub fn finish(
        mut self,
        dims: impl Fn(&'a T) -> [Option<&'a Dims>; 2],
        dataset: impl Fn(&'a T) -> &'a Name,
        day: impl Fn(&'a T) -> Option<NaiveDate>,
    ) -> Result<Frame> {
        let own = |row: &'a T, name: &str| dims(row).into_iter().flatten().find_map(|dims| dims.get(name));
        let names: BTreeSet<&Name> = self.rows.iter().flat_map(&dims).flatten().flat_map(Dims::keys).collect();
        for name in &names {
            let column = format!("{FILE_PREFIX}{name}");
            // polars would read a name between ^ and $ as a pattern; the prefix rules that out too.
            self = self.text(&column, |row| own(row, name));
            if RESERVED.contains(&&***name) {
                self.dimensions.push((column.clone(), column));
            } else {
                self.dimensions.retain(|(other, _)| **other != ***name);
                self.dimensions.push((name.to_string(), column));
            }
        }
        for unit in CALENDAR {
            let derived = format!("due.{unit}");
            self.add_text(&derived, |row| day(row).map(|day| period(day, unit)));
            self.dimensions.retain(|(name, _)| name != unit);
            if names.contains(&Name::from(unit)) {
                // A file's own `year` wins in its dataset, and leaves the other datasets theirs.
                let owners: HashSet<&Name> =
                    self.rows.iter().filter(|row| own(row, unit).is_some()).map(&dataset).collect();
                self.add_text(unit, |row| match owners.contains(dataset(row)) {
                    true => own(row, unit).map(Name::to_string),
                    false => day(row).map(|day| period(day, unit)),
                });
                self.dimensions.push((unit.to_owned(), unit.to_owned()));
            } else {
                self.dimensions.push((unit.to_owned(), derived.clone()));
            }
            self.dimensions.push((derived.clone(), derived));
        }
        let data = DataFrame::new(self.rows.len(), self.columns).map_err(failed)?;
        Ok(Frame { data, listed: self.listed, dimensions: self.dimensions })
    }
}

/// Written so that text order is time order. Weeks are ISO weeks.
fn period(day: NaiveDate, unit: &str) -> String {
    match unit {
        "day" => day.to_string(),
        "week" => format!("{}-W{:02}", day.iso_week().year(), day.iso_week().week()),
        "month" => format!("{}-{:02}", day.year(), day.month()),
        "quarter" => format!("{}-Q{}", day.year(), day.month().div_ceil(3)),
        _ => day.year().to_string(),
    }
}
