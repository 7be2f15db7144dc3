//! From typed rows to columns.

use std::collections::BTreeSet;

use backsight_record::words::tally;
use backsight_record::{Dims, Name};
use chrono::NaiveDate;

use super::column::{BLANK_CODE, Column, Dictionary};
use super::{Columns, DAY, FILE_PREFIX, LAST, REGIME_PREFIX};

/// Adds one column at a time, each read from the same rows.
pub(crate) struct FrameBuilder<'a, T> {
    rows: &'a [T],
    columns: Columns,
}

impl<'a, T> FrameBuilder<'a, T> {
    pub fn new(rows: &'a [T]) -> Self {
        Self { rows, columns: Columns { rows: tally(rows.len()), ..Columns::default() } }
    }

    /// A column that no listing shows by this name.
    pub fn unlisted(mut self, name: &str, column: Column) -> Self {
        self.columns.by_name.insert(name.to_owned(), column);
        self
    }

    fn unlisted_text<S: AsRef<str>>(self, name: &str, value: impl Fn(&'a T) -> Option<S>) -> Self {
        let column = Column::of_texts(self.rows.iter().map(value));
        self.unlisted(name, column)
    }

    pub fn text<S: AsRef<str>>(mut self, name: &str, value: impl Fn(&'a T) -> Option<S>) -> Self {
        self.columns.own.push((name.to_owned(), false));
        self.unlisted_text(name, value)
    }

    /// A text column that figures can be filtered and split by.
    pub fn dimension<S: AsRef<str>>(mut self, name: &str, value: impl Fn(&'a T) -> Option<S>) -> Self {
        self.columns.own.push((name.to_owned(), true));
        self.unlisted_text(name, value)
    }

    pub fn number(mut self, name: &str, value: impl Fn(&'a T) -> Option<f64>) -> Self {
        self.columns.own.push((name.to_owned(), false));
        let column = Column::of_numbers(self.rows.iter().map(value));
        self.unlisted(name, column)
    }

    /// A dimension whose name comes from the record, in a column that cannot clash with another.
    pub fn regime<S: AsRef<str>>(self, name: &str, value: impl Fn(&'a T) -> Option<S>) -> Self {
        self.unlisted_text(&format!("{REGIME_PREFIX}{name}"), value)
    }

    /// A column of any values, which [`Column::decoded`] reads back.
    pub fn encoded<V: serde::Serialize>(self, name: &str, value: impl Fn(&'a T) -> Option<V>) -> Self {
        let (mut dictionary, mut bytes) = (Dictionary::default(), Vec::new());
        let mut code = |value: V| {
            bytes.clear();
            bytes = postcard::to_extend(&value, std::mem::take(&mut bytes)).unwrap_or_default();
            dictionary.code(&bytes)
        };
        let codes: Vec<u32> = self.rows.iter().map(|row| value(row).map_or(BLANK_CODE, &mut code)).collect();
        self.unlisted(name, dictionary.into_column(&codes))
    }

    pub fn last(self, is_last: impl Fn(&'a T) -> bool) -> Self {
        self.unlisted_text(LAST, |row| is_last(row).then_some(""))
    }

    /// Adds the files' own columns and the day. Of a row's `dims`, the first to have a value gives it.
    pub fn finish(
        self,
        dims: impl Fn(&'a T) -> [Option<&'a Dims>; 2],
        day: impl Fn(&'a T) -> Option<NaiveDate>,
    ) -> Columns {
        let own = |row: &'a T, name: &str| dims(row).into_iter().flatten().find_map(|dims| dims.get(name));
        let mut names: BTreeSet<&Name> = BTreeSet::new();
        names.extend(self.rows.iter().flat_map(&dims).flatten().flat_map(Dims::keys));
        let add =
            |builder: Self, name: &Name| builder.unlisted_text(&format!("{FILE_PREFIX}{name}"), |row| own(row, name));
        names.into_iter().fold(self, add).unlisted_text(DAY, |row| day(row).map(|day| day.to_string())).columns
    }
}

impl Column {
    /// The value of each code from 1, in a column that [`FrameBuilder::encoded`] made.
    pub fn decoded<V: serde::de::DeserializeOwned>(&self) -> impl Iterator<Item = Option<V>> {
        (1..=self.values).map(|code| postcard::from_bytes(self.bytes(code)?).ok())
    }
}
