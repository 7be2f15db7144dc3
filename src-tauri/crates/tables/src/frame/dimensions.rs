//! What a table can be filtered and split by.

use std::cmp::Ordering;
use std::collections::HashSet;

use backsight_record::words::to_u32;
use backsight_record::{BLANK, ColumnType, Result};
use chrono::NaiveDate;
use polars::prelude::{col, len};
use serde::Serialize;
use specta::Type;

use super::cells::{firsts_and_places, text_in};
use super::labels::{Labels, Period, Source};
use super::{DAY, Frame, RowId};
use crate::columns::{Columnar, OrInternal, read_all};

#[derive(Debug, Clone, Serialize, Type)]
pub struct Dimension {
    pub name: String,
    /// 0 for one of Backsight's own numbers or times, which are not counted.
    pub distinct: u32,
    pub calendar: bool,
    pub kind: ColumnType,
    /// It tells what happened, so it can pick rows but not figures.
    pub hindsight: bool,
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
pub fn natural_order(a: &str, b: &str) -> Ordering {
    let number = |text: &str| text.parse::<f64>().ok().filter(|number| number.is_finite());
    let by_value = || match (number(a), number(b)) {
        (Some(a), Some(b)) => a.total_cmp(&b),
        (None, None) => natord::compare_ignore_case(a, b),
        (a, b) => b.is_some().cmp(&a.is_some()),
    };
    (a == BLANK).cmp(&(b == BLANK)).then_with(by_value).then_with(|| a.cmp(b))
}

/// Whether a dimension is a period of the calendar.
pub fn is_calendar(dimension: &str) -> bool {
    Period::ALL.iter().any(|period| period.name() == dimension.trim_start_matches("due."))
}

impl Frame {
    pub fn dimension_names(&self) -> impl Iterator<Item = &str> {
        let mut sources = HashSet::new();
        // `due.year` is offered only where it differs from `year`.
        self.dimensions.iter().filter(move |(_, source)| sources.insert(source)).map(|(name, _)| name.as_str())
    }

    /// The days that some rows have, each once.
    pub fn days(&self, rows: &[RowId]) -> Result<Vec<NaiveDate>> {
        let Some(days) = self.column(DAY) else { return Ok(Vec::new()) };
        let distinct = self.query(rows, vec![days.clone()])?.select([col(DAY).unique().drop_nulls()]);
        read_all(DAY, &distinct.collect().or_internal()?)
    }

    /// How many of these rows have each of a dimension's values.
    pub fn counts(&self, rows: &[RowId], dimension: &str) -> Result<Vec<(Option<String>, u32)>> {
        match self.labels(dimension)? {
            _ if rows.is_empty() => Ok(Vec::new()),
            Labels::Same(label) => Ok(vec![(label, to_u32(rows.len()))]),
            Labels::Each(column) => {
                let values = self.query(rows, vec![column.with_name("value".into())])?;
                let counts = values.group_by([col("value")]).agg([len().alias("rows")]).collect().or_internal()?;
                Ok(String::read("value", &counts)?.into_iter().zip(read_all("rows", &counts)?).collect())
            }
        }
    }

    /// A dimension's values among these rows, and each row's place among them. Nothing for one that cannot vary.
    pub fn numbered(&self, rows: &[RowId], dimension: &str) -> Result<Option<(Vec<String>, Vec<u32>)>> {
        let Labels::Each(column) = self.labels(dimension)? else { return Ok(None) };
        let Some(categories) = column.try_cat32() else { return Ok(None) };
        let (firsts, places) = firsts_and_places(categories, rows);
        let values = firsts.into_iter().map(|row| text_in(&column, row).unwrap_or(BLANK).to_owned());
        Ok(Some((values.collect(), places)))
    }

    fn periods_in(days: &[NaiveDate], period: Period) -> usize {
        days.iter().map(|&day| period.label(day)).collect::<HashSet<String>>().len()
    }

    /// How many values, other than the blank, these rows have.
    pub fn distinct(&self, rows: &[RowId], dimension: &str) -> Result<usize> {
        match self.labels(dimension)? {
            Labels::Same(label) => Ok(usize::from(label.is_some() && !rows.is_empty())),
            Labels::Each(column) => {
                let values = self.query(rows, vec![column.with_name("value".into())])?;
                let count =
                    values.select([col("value").to_physical().drop_nulls().n_unique()]).collect().or_internal()?;
                Ok(read_all::<u32>("value", &count)?.into_iter().sum::<u32>() as usize)
            }
        }
    }

    /// As `distinct`, given the rows' days.
    fn distinct_with(&self, rows: &[RowId], days: &[NaiveDate], dimension: &str) -> Result<usize> {
        match self.source_of(dimension) {
            Some(&Source::Due(period)) => Ok(Self::periods_in(days, period)),
            _ => self.distinct(rows, dimension),
        }
    }

    fn kind_of(&self, dimension: &str) -> ColumnType {
        match self.source_of(dimension) {
            Some(Source::Time(_)) => ColumnType::Time,
            Some(Source::Number(_)) => ColumnType::Number,
            _ if self.numbers(dimension).is_some() => ColumnType::Number,
            _ => ColumnType::Text,
        }
    }

    /// The dimensions that hold a value, and then Backsight's other columns that do.
    pub fn dimensions(&self, rows: &[RowId]) -> Result<Vec<Dimension>> {
        let days = self.days(rows)?;
        let mut dimensions = Vec::new();
        for name in self.dimension_names() {
            let distinct = to_u32(self.distinct_with(rows, &days, name)?);
            let calendar = is_calendar(name);
            if distinct > 0 {
                dimensions.push(Dimension {
                    name: name.to_owned(),
                    distinct,
                    calendar,
                    kind: self.kind_of(name),
                    hindsight: false,
                });
            }
        }
        for (name, _) in &self.fields {
            let kind = self.kind_of(name);
            let is_prose =
                kind == ColumnType::Text && self.column(name).is_some_and(|column| column.try_cat32().is_none());
            if !is_prose && !self.is_blank(name, rows)? {
                let distinct = if kind == ColumnType::Text { to_u32(self.distinct(rows, name)?) } else { 0 };
                dimensions.push(Dimension {
                    name: name.clone(),
                    distinct,
                    calendar: false,
                    kind,
                    hindsight: self.is_hindsight(name),
                });
            }
        }
        Ok(dimensions)
    }

    /// The finest calendar unit that gives these rows no more than `most` periods; nothing if they have no dates.
    pub fn fitting_period(&self, rows: &[RowId], most: usize) -> Result<Option<&'static str>> {
        let days = self.days(rows)?;
        let mut coarsest = None;
        for period in Period::ALL {
            match self.distinct_with(rows, &days, period.name())? {
                0 => {}
                periods if periods <= most => return Ok(Some(period.name())),
                _ => coarsest = Some(period.name()),
            }
        }
        Ok(coarsest)
    }
}
