//! From typed rows to a frame's columns.

use std::collections::BTreeSet;

use backsight_record::{Audience, Dims, Moment, Name, Result};
use chrono::NaiveDate;
use polars::prelude::{Column, DataFrame};

use super::{ColumnType, DAY, FILE_PREFIX, LAST, REGIME_PREFIX};
use crate::columns::{Columnar, OrInternal, categorical, numbers, texts};

/// Backsight's own columns that a listing shows, in order: each one's name and type, and whether it is a dimension.
#[derive(Default)]
pub(crate) struct Layout(pub(super) Vec<(&'static str, ColumnType, bool)>);

/// Adds one column at a time, each read from the same rows.
pub(crate) struct FrameBuilder<'a, T> {
    rows: &'a [T],
    layout: Layout,
    /// Or the first failure.
    columns: Result<Vec<Column>>,
}

impl<'a, T> FrameBuilder<'a, T> {
    pub fn new(rows: &'a [T]) -> Self {
        Self { rows, layout: Layout::default(), columns: Ok(Vec::new()) }
    }

    fn add<V>(
        mut self,
        value: impl Fn(&'a T) -> Option<V>,
        write: impl FnOnce(Vec<Option<V>>, &mut Vec<Column>) -> Result<()>,
    ) -> Self {
        if self.rows.iter().any(|row| value(row).is_some())
            && let Ok(columns) = &mut self.columns
            && let Err(failure) = write(self.rows.iter().map(value).collect(), columns)
        {
            self.columns = Err(failure);
        }
        self
    }

    /// Columns that no listing shows by this name.
    pub fn unlisted<V: Columnar>(self, name: &str, value: impl Fn(&'a T) -> Option<V>) -> Self {
        self.add(value, |values, columns| V::write(name, &Vec::from_iter(values.iter().map(Option::as_ref)), columns))
    }

    /// A categorical column whose name comes from the record.
    pub fn named_by_user(self, name: &str, value: impl Fn(&'a T) -> Option<&'a Name>) -> Self {
        self.add(value, |values, columns| {
            columns.push(categorical(name, values.into_iter(), |text| text)?);
            Ok(())
        })
    }

    pub fn text<S: AsRef<str>>(mut self, name: &'static str, value: impl Fn(&'a T) -> Option<S>) -> Self {
        self.layout.0.push((name, ColumnType::Text, false));
        self.add(value, |values, columns| {
            columns.push(texts(name, values.iter().map(|value| value.as_ref().map(S::as_ref)))?);
            Ok(())
        })
    }

    pub fn number(mut self, name: &'static str, value: impl Fn(&'a T) -> Option<f64>) -> Self {
        self.layout.0.push((name, ColumnType::Number, false));
        self.add(value, |values, columns| {
            columns.push(numbers(name, values.into_iter()));
            Ok(())
        })
    }

    pub fn time(mut self, name: &'static str, value: impl Fn(&'a T) -> Option<Moment>) -> Self {
        self.layout.0.push((name, ColumnType::Time, false));
        self.unlisted(name, value)
    }

    /// Lets figures be filtered and split by the column that was added last.
    pub fn splitting(mut self) -> Self {
        if let Some((.., is_dimension)) = self.layout.0.last_mut() {
            *is_dimension = true;
        }
        self
    }

    /// A text column that figures can be filtered and split by.
    pub fn dimension<S: AsRef<str>>(self, name: &'static str, value: impl Fn(&'a T) -> Option<S>) -> Self {
        self.text(name, value).splitting()
    }

    pub fn audience(mut self, value: impl Fn(&'a T) -> &'a Audience) -> Self {
        self.layout.0.push(("audience", ColumnType::Text, true));
        self.unlisted("audience", |row| Some(value(row).clone()))
    }

    /// A dimension that a rule derives, in a column that cannot clash with another.
    pub fn regime(self, name: &str, value: impl Fn(&'a T) -> Option<&'a Name>) -> Self {
        self.named_by_user(&format!("{REGIME_PREFIX}{name}"), value)
    }

    /// Without it, no row supersedes another.
    pub fn last(self, is_last: impl Fn(&'a T) -> bool) -> Self {
        self.unlisted(LAST, |row| Some(is_last(row)))
    }

    /// Adds the files' own columns and the day. Of a row's `dims`, the first to have a value gives it.
    pub fn finish(
        self,
        dims: impl Fn(&'a T) -> [Option<&'a Dims>; 2],
        day: impl Fn(&'a T) -> Option<NaiveDate>,
    ) -> Result<(DataFrame, Layout)> {
        let own = |row: &'a T, name: &str| dims(row).into_iter().flatten().find_map(|dims| dims.get(name));
        let mut names: BTreeSet<&Name> = BTreeSet::new();
        names.extend(self.rows.iter().flat_map(&dims).flatten().flat_map(Dims::keys));
        let mut builder = self.unlisted(DAY, day);
        for name in names {
            builder = builder.named_by_user(&format!("{FILE_PREFIX}{name}"), |row| own(row, name));
        }
        Ok((DataFrame::new(builder.rows.len(), builder.columns?).or_internal()?, builder.layout))
    }
}
