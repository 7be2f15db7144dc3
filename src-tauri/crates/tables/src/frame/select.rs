//! Filtering and grouping.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use backsight_record::{BLANK, Error, Result};
use backsight_view::{Filter, Inequality, Sign};
use chrono::{Datelike, NaiveDate};
use polars::prelude::{Column, DataFrame, Expr, NamedFrom, Series, all_horizontal, col, lit};

use super::labels::Labels;
use super::{ColumnType, DAY, Frame, LAST, ROW, RowId, natural_order, row_ids};
use crate::columns::{Columnar, OrInternal, date_literal, list_literal};

/// Tests that a row must all pass, with the columns that they read.
#[derive(Default)]
struct Conditions {
    columns: Vec<Column>,
    tests: Vec<Expr>,
    /// One is known to fail in every row.
    match_nothing: bool,
}

impl Conditions {
    fn add(&mut self, column: &Column, test: impl FnOnce(Expr) -> Expr) {
        let name = self.columns.len().to_string();
        self.tests.push(test(col(&name)));
        self.columns.push(column.clone().with_name(name.into()));
    }

    /// A cell that spells out the blank counts as one.
    fn one_of(&mut self, labels: &Labels, values: &[&str]) {
        let column = match labels {
            Labels::Each(column) => column,
            Labels::Same(label) => {
                self.match_nothing |= !values.contains(&label.as_deref().unwrap_or(BLANK));
                return;
            }
        };
        self.add(column, |cell| {
            let is_listed = match column.try_cat32() {
                Some(categories) => {
                    let codes: Vec<u32> =
                        values.iter().filter_map(|value| categories.get_mapping().get_cat(value)).collect();
                    match codes.as_slice() {
                        &[only] => cell.clone().to_physical().eq(lit(only)),
                        codes => cell.clone().to_physical().is_in(list_literal(codes), false),
                    }
                }
                None => cell.clone().is_in(lit(Series::new("".into(), values)).implode(false), false),
            };
            if values.contains(&BLANK) { cell.is_null().or(is_listed) } else { is_listed }
        });
    }
}

fn day(text: &str) -> Result<NaiveDate> {
    let day = text.trim().parse::<NaiveDate>().ok().filter(|day| (1000..=9999).contains(&day.year()));
    day.ok_or_else(|| Error::usage(format!("\"{text}\" is not a date.")).hint("Write it as YYYY-MM-DD."))
}

impl Frame {
    fn passing(&self, rows: Vec<RowId>, conditions: Conditions) -> Result<Vec<RowId>> {
        if conditions.match_nothing {
            return Ok(Vec::new());
        }
        if conditions.tests.is_empty() || rows.is_empty() {
            return Ok(rows);
        }
        row_ids(self.query(&rows, conditions.columns)?.filter(all_horizontal(conditions.tests).or_internal()?))
    }

    fn compare(&self, Inequality { dimension, sign, value }: &Inequality, conditions: &mut Conditions) -> Result<()> {
        let limit = value.parse::<f64>().ok().filter(|limit| limit.is_finite());
        if !self.has_dimension(dimension) && self.types.get(dimension) == Some(&ColumnType::Number) {
            let limit =
                limit.ok_or_else(|| Error::usage(format!("{dimension} is a number, and \"{value}\" is not.")))?;
            match self.column(dimension) {
                Some(numbers) => conditions.add(numbers, |cell| match sign {
                    Sign::AtLeast => cell.gt_eq(lit(limit)),
                    Sign::AtMost => cell.lt_eq(lit(limit)),
                    Sign::Not => cell.neq_missing(lit(limit)),
                    Sign::Over => cell.gt(lit(limit)),
                    Sign::Under => cell.lt(lit(limit)),
                }),
                None => conditions.match_nothing |= *sign != Sign::Not,
            }
            return Ok(());
        }
        let passes = |cell: &&str| {
            let order = match limit {
                _ if *cell == BLANK => None,
                Some(limit) => cell.parse::<f64>().ok().and_then(|number| number.partial_cmp(&limit)),
                None => Some((*cell).cmp(value)),
            };
            match sign {
                Sign::AtLeast => order.is_some_and(Ordering::is_ge),
                Sign::AtMost => order.is_some_and(Ordering::is_le),
                Sign::Not => cell != value && order.is_none_or(Ordering::is_ne),
                Sign::Over => order.is_some_and(Ordering::is_gt),
                Sign::Under => order.is_some_and(Ordering::is_lt),
            }
        };
        let cells = self.counts(&Vec::from_iter(0..self.data.height() as RowId), dimension)?;
        let passing: Vec<&str> =
            cells.iter().map(|(cell, _)| cell.as_deref().unwrap_or(BLANK)).filter(passes).collect();
        conditions.match_nothing |= passing.is_empty();
        conditions.one_of(&self.labels(dimension)?, &passing);
        Ok(())
    }

    /// The rows under a filter. A client is not among its conditions here: it has already set the scope.
    pub fn select(&self, filter: &Filter) -> Result<Vec<RowId>> {
        let from = filter.from.as_deref().map(day).transpose()?;
        let to = filter.to.as_deref().map(day).transpose()?;
        if let (Some(first), Some(last)) = (&filter.from, &filter.to)
            && from > to
        {
            return Err(Error::usage(format!("The first day, {first}, is after the last, {last}.")));
        }
        let mut wanted: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
        for condition in filter.conditions.iter().filter(|condition| condition.client().is_none()) {
            let value = if condition.value.is_empty() { BLANK } else { &condition.value };
            wanted.entry(&condition.dimension).or_default().push(value);
        }
        let mut conditions = Conditions::default();
        for (dimension, values) in wanted {
            conditions.one_of(&self.labels(dimension)?, &values);
        }
        for comparison in &filter.inequalities {
            self.compare(comparison, &mut conditions)?;
        }
        if filter.last_only
            && let Some(is_last) = self.column(LAST)
        {
            conditions.add(is_last, |cell| cell);
        }
        match self.column(DAY) {
            Some(days) => {
                if let Some(from) = from {
                    conditions.add(days, |day| day.gt_eq(date_literal(from)));
                }
                if let Some(to) = to {
                    conditions.add(days, |day| day.lt_eq(date_literal(to)));
                }
            }
            None => conditions.match_nothing |= from.or(to).is_some(),
        }
        self.passing((0..self.data.height() as RowId).collect(), conditions)
    }

    /// Those of the rows that have these values.
    pub fn having<'a>(
        &self,
        rows: &[RowId],
        values: impl IntoIterator<Item = (&'a str, &'a str)>,
    ) -> Result<Vec<RowId>> {
        let mut conditions = Conditions::default();
        for (dimension, value) in values {
            conditions.one_of(&self.labels(dimension)?, &[value]);
        }
        self.passing(rows.to_vec(), conditions)
    }

    /// The rows split by their values of these dimensions, in the values' natural order.
    pub fn group(&self, rows: &[RowId], dimensions: &[impl AsRef<str>]) -> Result<Vec<(Vec<String>, Vec<RowId>)>> {
        if rows.is_empty() {
            return Ok(Vec::new());
        }
        let labels: Vec<Labels> = dimensions.iter().map(|name| self.labels(name.as_ref())).collect::<Result<_>>()?;
        let mut keys: Vec<Column> = Vec::new();
        for (place, labels) in labels.iter().enumerate() {
            if let Labels::Each(column) = labels {
                keys.push(column.clone().with_name(place.to_string().into()));
            }
        }
        let mut groups: Vec<(Vec<String>, Vec<RowId>)> = Vec::new();
        let mut found = DataFrame::empty();
        if keys.is_empty() {
            groups.push((Vec::new(), rows.to_vec()));
        } else {
            let names: Vec<Expr> = keys.iter().map(|key| col(key.name().clone())).collect();
            found = self.query(rows, keys)?.group_by(names).agg([col(ROW)]).collect().or_internal()?;
            for list in found.column(ROW).and_then(Column::list).or_internal()?.amortized_iter().flatten() {
                groups.push((Vec::new(), list.as_ref().u32().or_internal()?.into_no_null_iter().collect()));
            }
        }
        for (place, labels) in labels.into_iter().enumerate() {
            let values = match labels {
                Labels::Same(label) => vec![label; groups.len()],
                Labels::Each(_) => String::read(&place.to_string(), &found)?,
            };
            for ((own, _), value) in groups.iter_mut().zip(values) {
                own.push(value.unwrap_or_else(|| BLANK.to_owned()));
            }
        }
        groups.sort_by(|(a, _), (b, _)| {
            let differing = a.iter().zip(b).find(|(a, b)| a != b);
            differing.map_or(std::cmp::Ordering::Equal, |(a, b)| natural_order(a, b))
        });
        // A cell that spells out the blank joins the cells that are.
        groups.dedup_by(|later, earlier| {
            let is_same = later.0 == earlier.0;
            if is_same {
                earlier.1.append(&mut later.1);
            }
            is_same
        });
        for (_, rows) in &mut groups {
            rows.sort_unstable();
        }
        Ok(groups)
    }
}
