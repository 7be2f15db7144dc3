//! A numeric dimension in bins of about equal counts. A bin's name gives its edges, so a filter can name it too.

use std::collections::hash_map::Entry;
use std::sync::PoisonError;

use backsight_record::{Result, cell_number};
use polars::prelude::Column;

use super::cells::text_in;
use super::labels::{Labels, Source};
use super::{EACH_PREFIX, FILE_PREFIX, Frame, RowId, is_calendar};
use crate::columns::{OrInternal, categorical, numbers};

const BINS: usize = 5;
/// A dimension with no more values than this is split by each.
const FEW_VALUES: usize = 20;
/// Edges are rounded, so a sample of this many rows places them well enough.
const MOST_SAMPLED: usize = 50_000;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Bin {
    pub from: f64,
    pub under: f64,
}

impl Bin {
    fn name(self) -> String {
        match (self.from.is_finite(), self.under.is_finite()) {
            (false, _) => format!("under {}", self.under),
            (_, false) => format!("{} or more", self.from),
            _ => format!("{} to under {}", self.from, self.under),
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        let edge = |text: &str| text.parse::<f64>().ok().filter(|edge| edge.is_finite());
        if let Some(under) = name.strip_prefix("under ") {
            return Some(Self { from: f64::NEG_INFINITY, under: edge(under)? });
        }
        if let Some(from) = name.strip_suffix(" or more") {
            return Some(Self { from: edge(from)?, under: f64::INFINITY });
        }
        let (from, under) = name.split_once(" to under ")?;
        Some(Self { from: edge(from)?, under: edge(under)? })
    }
}

/// The roundest number that is above `low`, and at most `high`.
fn round_between(low: f64, high: f64) -> f64 {
    if low < 0.0 && high >= 0.0 {
        return 0.0;
    }
    let middle = low.midpoint(high);
    // Past its first digit, a number that ends in 5 is rounder than its neighbours.
    let spellings = |digits: usize| {
        let nearest = format!("{middle:.digits$e}");
        match nearest.split_once('e') {
            Some((front, power)) if digits > 0 => vec![format!("{}5e{power}", &front[..front.len() - 1]), nearest],
            _ => vec![nearest],
        }
    };
    let mut rounded = (0..17).flat_map(spellings).filter_map(|text| text.parse::<f64>().ok());
    rounded.find(|&edge| edge > low && edge <= high).unwrap_or(high)
}

/// Nothing for few values, or for years.
fn edges(mut values: Vec<f64>) -> Vec<f64> {
    values.sort_unstable_by(f64::total_cmp);
    let is_year = |value: &f64| value.fract() == 0.0 && (1800.0..=2200.0).contains(value);
    if values.chunk_by(|a, b| a == b).count() <= FEW_VALUES || values.iter().all(is_year) {
        return Vec::new();
    }
    round_cuts(&values, BINS)
}

/// Round numbers that cut sorted values, of which there are more than `parts`, into parts of about equal counts. Each is
/// within a fortieth of the rows of its quantile.
pub fn round_cuts(values: &[f64], parts: usize) -> Vec<f64> {
    let slack = values.len() / 40;
    let edge = |bin: usize| {
        let place = values.len() * bin / parts;
        let (low, high) = (values[place - 1 - slack], values[place + slack]);
        // A value that many rows share ends its bin.
        let next = values.get(values.partition_point(|&value| value <= low)).copied();
        Some(round_between(low, high.max(next?)))
    };
    let mut edges: Vec<f64> = (1..parts).filter_map(edge).collect();
    edges.sort_unstable_by(f64::total_cmp);
    edges.dedup();
    if edges.is_empty() {
        edges.extend(values.last());
    }
    edges
}

/// Nothing unless some cell is a number, and every cell with a digit in it is one.
fn numbers_in(column: &Column) -> Option<Column> {
    let categories = column.try_cat32()?;
    let mut known: foldhash::HashMap<u32, Option<f64>> = Default::default();
    for code in categories.physical().iter().flatten() {
        if let Entry::Vacant(unknown) = known.entry(code) {
            let text = categories.get_mapping().cat_to_str(code)?;
            let number = cell_number(text);
            if number.is_none() && text.contains(|letter: char| letter.is_ascii_digit()) {
                return None;
            }
            unknown.insert(number);
        }
    }
    known.values().find(|number| number.is_some())?;
    Some(numbers("", categories.physical().iter().map(|code| known[&code?])))
}

impl Frame {
    /// A dimension as numbers, if it is one of Backsight's own or a file's column of them.
    pub(super) fn numbers(&self, dimension: &str) -> Option<Column> {
        match self.source_of(dimension) {
            Some(Source::Number(name)) => self.column(name).cloned(),
            Some(Source::Column(name)) if name.starts_with(FILE_PREFIX) && !is_calendar(dimension) => {
                let mut known = self.numbers.lock().unwrap_or_else(PoisonError::into_inner);
                known.entry(name.clone()).or_insert_with(|| numbers_in(self.column(name)?)).clone()
            }
            _ => None,
        }
    }

    /// Each row's bin, or its own text where that is no number. Nothing where the dimension needs no bins.
    pub(super) fn binned(&self, rows: &[RowId], dimension: &str) -> Result<Option<Labels>> {
        if dimension.starts_with(EACH_PREFIX) {
            return Ok(None);
        }
        let Some(column) = self.numbers(dimension) else { return Ok(None) };
        let numbers = column.f64().or_internal()?;
        let values: Vec<f64> = rows.iter().filter_map(|&row| numbers.get(row as usize)).collect();
        // An odd step, so that rows which take turns are all in the sample.
        let step = (values.len() / MOST_SAMPLED) | 1;
        let edges = edges(values.into_iter().step_by(step).collect());
        if edges.is_empty() {
            return Ok(None);
        }
        let ends = [&[f64::NEG_INFINITY], edges.as_slice(), &[f64::INFINITY]].concat();
        let names: Vec<String> = ends.windows(2).map(|ends| Bin { from: ends[0], under: ends[1] }.name()).collect();
        let texts = match self.source_of(dimension) {
            Some(Source::Column(name)) => self.column(name),
            _ => None,
        };
        let label = |(number, row): (Option<f64>, RowId)| match number {
            Some(number) => Some(names[edges.partition_point(|&edge| edge <= number)].as_str()),
            None => text_in(texts?, row),
        };
        Ok(Some(Labels::Each(categorical(dimension, numbers.iter().zip(0..).map(label), |name| name)?)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn edges_are_round_and_near_the_fifths() {
        assert_eq!(edges((0..1000).map(|step| f64::from(step) * 0.1003).collect()), [20.0, 40.0, 60.0, 80.0]);
        assert_eq!(edges((-500..500).map(|step| f64::from(step) / 1000.0).collect()), [-0.3, -0.1, 0.1, 0.3]);
    }

    #[test]
    fn few_values_and_years_are_not_binned() {
        assert!(edges((0..200).map(|row| f64::from(row % 20)).collect()).is_empty());
        assert!(edges((1920..2020).map(f64::from).collect()).is_empty());
    }

    #[test]
    fn a_value_that_most_rows_share_has_a_bin_of_its_own() {
        let with = |shared: f64| edges((1..=30).map(f64::from).chain([shared; 970]).collect());
        assert_eq!([with(0.0), with(99.0)], [[0.5], [99.0]]);
    }

    #[test]
    fn a_bin_is_read_back_from_its_name() {
        for (from, under) in [(f64::NEG_INFINITY, -0.5), (-0.5, 1e21), (0.1, f64::INFINITY)] {
            assert_eq!(Bin::named(&Bin { from, under }.name()), Some(Bin { from, under }));
        }
        assert_eq!(Bin::named("91 days or more"), None);
    }
}
