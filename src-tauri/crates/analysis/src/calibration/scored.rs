//! A system's scored rows with their numbers, and those rows cut by number.

use backsight_record::{Finite, Narrowing, Scale};

use crate::figures::Sample;
use crate::frame::RowId;
use crate::tables::ForecastRow;

/// The three lists are of the same rows, in the table's order.
pub(super) struct Scored<'s, 'a> {
    pub system: &'s Sample<'a, ForecastRow>,
    pub scale: Scale,
    pub ids: Vec<RowId>,
    pub values: Vec<f64>,
    pub outcomes: Vec<bool>,
}

/// The rows whose numbers are from `low` to `high`, and those numbers.
pub(super) struct Piece<'a> {
    pub place: usize,
    pub low: f64,
    pub high: f64,
    pub sample: Sample<'a, ForecastRow>,
    pub values: Vec<f64>,
}

impl<'s, 'a> Scored<'s, 'a> {
    pub fn new(system: &'s Sample<'a, ForecastRow>, scale: Scale) -> Self {
        let scored = system
            .rows()
            .filter_map(|row| row.scored_on(scale).ok().map(|(value, outcome)| (row.facts.id, value, outcome)));
        let rows = system.ids.len();
        let mut lists = (Vec::with_capacity(rows), Vec::with_capacity(rows), Vec::with_capacity(rows));
        lists.extend(scored);
        let (ids, values, outcomes) = lists;
        Self { system, scale, ids, values, outcomes }
    }

    /// The pieces that have rows, in order. `place` is below `places`, and never falls as the number rises.
    pub fn cut(&self, places: usize, place: impl Fn(f64) -> usize) -> Vec<Piece<'a>> {
        let mut lists = vec![(Vec::new(), Vec::new()); places];
        for (&id, &value) in self.ids.iter().zip(&self.values) {
            let (ids, values) = &mut lists[place(value)];
            ids.push(id);
            values.push(value);
        }
        let piece = |(place, (ids, values)): (usize, (Vec<RowId>, Vec<f64>))| {
            let (low, high) = (values.iter().copied().reduce(f64::min)?, values.iter().copied().reduce(f64::max)?);
            let between = Narrowing::Between { scale: self.scale, low: Finite::new(low)?, high: Finite::new(high)? };
            Some(Piece { place, low, high, sample: self.system.narrowed_to(between, ids), values })
        };
        lists.into_iter().enumerate().filter_map(piece).collect()
    }
}
