//! A table's columns in polars, which filters, groups and sorts them. Everything here answers with row numbers.

mod build;
mod dimensions;
mod listing;

use backsight_record::{BLANK, Error, Filter, Result};
use chrono::NaiveDate;
use polars::prelude::*;

pub(crate) use self::build::{CALENDAR, FrameBuilder};
pub(crate) use self::dimensions::natural_order;
pub use self::dimensions::{Dimension, DimensionValue, DimensionValues};
pub use self::listing::Value;

/// Starts the name of a column that came from a file's own, so that none can shadow Backsight's.
pub const FILE_PREFIX: &str = "file.";
const ROW: &str = "#row";
const DAY: &str = "due.day";

pub(crate) type RowId = u32;

pub(crate) struct Frame {
    data: DataFrame,
    /// The columns that a listing shows, in order.
    pub listed: Vec<String>,
    /// Each dimension's name and column.
    dimensions: Vec<(String, String)>,
}

fn failed(cause: PolarsError) -> Error {
    Error::internal(cause)
}

fn row_ids(column: &Series) -> Result<Vec<RowId>> {
    Ok(column.u32().map_err(failed)?.into_no_null_iter().collect())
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
    fn values_of(&self, dimension: &str) -> Expr {
        self.column_of(dimension).map_or_else(|| col(build::NOTHING), col).fill_null(lit(BLANK))
    }

    fn part(&self, rows: &[RowId]) -> Result<LazyFrame> {
        Ok(self.data.take(&IdxCa::from_slice(ROW.into(), rows)).map_err(failed)?.lazy())
    }

    fn collect_rows(frame: LazyFrame) -> Result<Vec<RowId>> {
        let found = frame.select([col(ROW)]).collect().map_err(failed)?;
        row_ids(found.column(ROW).map_err(failed)?.as_materialized_series())
    }

    /// The rows under a filter. A client is not among its conditions here: it has already set the scope.
    pub fn select(&self, filter: &Filter) -> Result<Vec<RowId>> {
        let mut frame = self.data.clone().lazy();
        let mut conditions: Vec<_> =
            filter.conditions.iter().filter(|condition| condition.client().is_none()).collect();
        conditions.sort_by_key(|condition| &condition.dimension);
        for alternatives in conditions.chunk_by(|a, b| a.dimension == b.dimension) {
            let matches = alternatives.iter().map(|condition| {
                self.values_of(&condition.dimension).eq(lit(if condition.value.is_empty() {
                    BLANK
                } else {
                    &condition.value
                }))
            });
            frame = frame.filter(any_of(&matches.collect::<Vec<_>>()));
        }
        if filter.last_only {
            frame = frame.filter(col(build::LAST).is_not_null());
        }
        if let (Some(from), Some(to)) = (&filter.from, &filter.to)
            && day(from)? > day(to)?
        {
            return Err(Error::usage(format!("The first day, {from}, is after the last, {to}.")));
        }
        if let Some(from) = &filter.from {
            frame = frame.filter(col(DAY).gt_eq(lit(day(from)?)));
        }
        if let Some(to) = &filter.to {
            frame = frame.filter(col(DAY).lt_eq(lit(day(to)?)));
        }
        Self::collect_rows(frame)
    }

    /// The rows split by their values of these dimensions, in the values' natural order.
    pub fn group(&self, rows: &[RowId], dimensions: &[impl AsRef<str>]) -> Result<Vec<(Vec<String>, Vec<RowId>)>> {
        let key = |(place, name): (usize, &_)| self.values_of(AsRef::<str>::as_ref(name)).alias(place.to_string());
        let keys: Vec<Expr> = dimensions.iter().enumerate().map(key).collect();
        let grouped = self.part(rows)?.group_by(keys).agg([col(ROW)]).collect().map_err(failed)?;
        let values: Vec<&StringChunked> = (0..dimensions.len())
            .map(|place| grouped.column(&place.to_string())?.str())
            .collect::<PolarsResult<_>>()
            .map_err(failed)?;
        let members = grouped.column(ROW).and_then(Column::list).map_err(failed)?;
        let mut groups = Vec::with_capacity(grouped.height());
        for place in 0..grouped.height() {
            let mut rows = members.get_as_series(place).map_or(Ok(Vec::new()), |rows| row_ids(&rows))?;
            rows.sort_unstable();
            groups.push((
                values.iter().map(|column| column.get(place).unwrap_or(BLANK).to_owned()).collect::<Vec<_>>(),
                rows,
            ));
        }
        groups.sort_by(|(a, _), (b, _)| {
            a.iter()
                .zip(b)
                .map(|(a, b)| natural_order(a, b))
                .find(|order| order.is_ne())
                .unwrap_or(std::cmp::Ordering::Equal)
        });
        Ok(groups)
    }

    /// Those of the rows that have these values.
    pub fn having<'a>(&self, rows: &[RowId], values: impl Iterator<Item = (&'a str, &'a str)>) -> Result<Vec<RowId>> {
        let narrow =
            |frame: LazyFrame, (dimension, value): (&str, &str)| frame.filter(self.values_of(dimension).eq(lit(value)));
        Self::collect_rows(values.fold(self.part(rows)?, narrow))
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

/// Halved at each step, so that a long list does not nest deeply.
fn any_of(tests: &[Expr]) -> Expr {
    match tests {
        [] => lit(true),
        [only] => only.clone(),
        _ => any_of(&tests[..tests.len() / 2]).or(any_of(&tests[tests.len() / 2..])),
    }
}
