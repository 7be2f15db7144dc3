//! A sample's scored rows with their numbers, and those rows cut by number.

use std::sync::OnceLock;

use backsight_record::Finite;
use backsight_stats::{Auc, Block, ties_and_auc};
use backsight_tables::{ForecastRow, RowId, parallel};
use backsight_view::{Narrowing, Scale};

use crate::figures::{GradedSample, Mark, Sample};

/// The three lists are of the sample's counted rows, in the table's order.
pub(super) struct Scored<'a> {
    pub graded_sample: &'a GradedSample<'a, ForecastRow>,
    pub scale: Scale,
    pub ids: Vec<RowId>,
    pub values: Vec<f64>,
    pub outcomes: Vec<bool>,
    ranked: OnceLock<(Vec<Block>, Option<Auc>)>,
}

/// The rows whose numbers are from `low` to `high`, and those numbers.
pub(super) struct Piece<'a> {
    pub place: usize,
    pub low: f64,
    pub high: f64,
    pub graded_sample: GradedSample<'a, ForecastRow>,
    pub values: Vec<f64>,
}

impl<'a> Scored<'a> {
    /// `graded_sample` is of events on that scale.
    pub fn new(graded_sample: &'a GradedSample<'a, ForecastRow>, scale: Scale) -> Self {
        let scored = graded_sample
            .counted
            .iter()
            .filter_map(|row| row.scored_on(scale).ok().map(|(value, outcome)| (row.facts.id, value, outcome)));
        let rows = graded_sample.counted.len();
        let mut lists = (Vec::with_capacity(rows), Vec::with_capacity(rows), Vec::with_capacity(rows));
        lists.extend(scored);
        let (ids, values, outcomes) = lists;
        Self { graded_sample, scale, ids, values, outcomes, ranked: OnceLock::new() }
    }

    pub fn sample(&self) -> &'a Sample<'a, ForecastRow> {
        self.graded_sample.sample
    }

    /// The figures and the diagram share this one sort.
    pub fn ranked(&self) -> &(Vec<Block>, Option<Auc>) {
        self.ranked.get_or_init(|| ties_and_auc(&self.values, &self.outcomes))
    }

    /// Something of each piece that has rows, in order. `place` is below `places`, and never falls as the number rises.
    pub fn cut<T: Send>(
        &self,
        places: usize,
        place: impl Fn(f64) -> usize,
        of: impl Fn(Piece) -> T + Sync + Send,
    ) -> Vec<T> {
        // A counting sort by place.
        let of_row: Vec<u32> = self.values.iter().map(|&value| place(value) as u32).collect();
        let mut starts: Vec<usize> = vec![0; places + 1];
        for &place in &of_row {
            starts[place as usize + 1] += 1;
        }
        for place in 1..places {
            starts[place + 1] += starts[place];
        }
        let mut next = starts.clone();
        let mut rows = vec![(0, Mark::default(), 0.0); of_row.len()];
        for (((&place, &id), &mark), &value) in
            of_row.iter().zip(&self.ids).zip(&self.graded_sample.marks).zip(&self.values)
        {
            rows[next[place as usize]] = (id, mark, value);
            next[place as usize] += 1;
        }

        let piece = |&place: &usize| {
            let (ids, marks, values): (_, Vec<Mark>, Vec<f64>) =
                rows[starts[place]..starts[place + 1]].iter().copied().collect();
            let (low, high) = values.iter().map(|&value| (value, value)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
            let between = Narrowing::Between { scale: self.scale, low: Finite::new(low)?, high: Finite::new(high)? };
            let sample = self.sample().narrowed_to(between, ids);
            Some(of(Piece { place, low, high, graded_sample: self.graded_sample.part(&sample, &marks), values }))
        };
        parallel::each(rows.len(), &Vec::from_iter(0..places), piece).into_iter().flatten().collect()
    }
}
