//! Filtering and grouping.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use backsight_record::{BLANK, Result};
use backsight_view::Filter;
use polars::prelude::{Column, DataFrame, Expr, col};

use super::bins::Bin;
use super::conditions::Conditions;
use super::labels::Labels;
use super::{Frame, LAST, ROW, RowId, natural_order};
use crate::columns::{Columnar, OrInternal};

/// Some rows, and their value of each dimension that they were split by.
type Groups = Vec<(Vec<String>, Vec<RowId>)>;

/// Bins by their lower edges, and before any other value.
pub fn group_order(a: &str, b: &str) -> Ordering {
    match (Bin::named(a), Bin::named(b)) {
        (Some(one), Some(other)) => one.from.total_cmp(&other.from).then_with(|| a.cmp(b)),
        (None, None) => natural_order(a, b),
        (one, other) => other.is_some().cmp(&one.is_some()),
    }
}

impl Frame {
    pub(super) fn all_rows(&self) -> Vec<RowId> {
        (0..self.data.height() as RowId).collect()
    }

    /// The rows under a filter. A client is not among its conditions here: it has already set the scope.
    pub fn select(&self, filter: &Filter) -> Result<Vec<RowId>> {
        let mut conditions = Conditions::on(self);
        if let Some(days) = filter.days(self.today)? {
            conditions.within(&days, filter.is_by_day_made())?;
        }
        let mut wanted: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
        for condition in filter.conditions.iter().filter(|condition| condition.client().is_none()) {
            let value = if condition.value.is_empty() { BLANK } else { &condition.value };
            wanted.entry(&condition.dimension).or_default().push(value);
        }
        for (dimension, values) in wanted {
            conditions.one_of(dimension, &values)?;
        }
        for inequality in &filter.inequalities {
            conditions.compare(inequality)?;
        }
        if filter.last_only
            && let Some(is_last) = self.column(LAST)
        {
            conditions.is_true(is_last);
        }
        conditions.passing(self.all_rows())
    }

    /// Those of the rows that have these values.
    pub fn having<'a>(
        &self,
        rows: &[RowId],
        values: impl IntoIterator<Item = (&'a str, &'a str)>,
    ) -> Result<Vec<RowId>> {
        let mut conditions = Conditions::on(self);
        for (dimension, value) in values {
            conditions.one_of(dimension, &[value])?;
        }
        conditions.passing(rows.to_vec())
    }

    /// The rows split by their values of these dimensions, in the values' natural order.
    pub fn group(&self, rows: &[RowId], dimensions: &[impl AsRef<str>]) -> Result<Groups> {
        self.group_by_labels(rows, dimensions.iter().map(|name| self.labels(name.as_ref())).collect::<Result<_>>()?)
    }

    /// As `group`, with a numeric dimension that has many values in bins. Those are cut on `all`, so that its parts
    /// share them.
    pub fn group_in_bins(&self, rows: &[RowId], all: &[RowId], dimensions: &[impl AsRef<str>]) -> Result<Groups> {
        let labels = |name: &str| self.binned(all, name)?.map_or_else(|| self.labels(name), Ok);
        self.group_by_labels(rows, dimensions.iter().map(|name| labels(name.as_ref())).collect::<Result<_>>()?)
    }

    fn group_by_labels(&self, rows: &[RowId], labels: Vec<Labels>) -> Result<Groups> {
        if rows.is_empty() {
            return Ok(Vec::new());
        }
        let mut keys: Vec<Column> = Vec::new();
        for (place, labels) in labels.iter().enumerate() {
            if let Labels::Each(column) = labels {
                keys.push(column.clone().with_name(place.to_string().into()));
            }
        }
        let mut groups: Groups = Vec::new();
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
            differing.map_or(Ordering::Equal, |(a, b)| group_order(a, b))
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
