//! The units of dependence: rows within one may be correlated in any way.

use crate::slow::projections;

/// With fewer units there are counts, but no interval and no finding.
pub const MIN_UNITS: usize = 5;

#[derive(Debug, Clone)]
pub struct Units {
    of_row: Vec<u32>,
    sizes: Vec<usize>,
    overlap: usize,
    /// They are stretches of time, in order, and so may stay alike for long.
    is_timeline: bool,
    /// The same rows by day, where these units are not days.
    days: Option<Box<Units>>,
}

impl Units {
    /// One label a row. Labels order the units, which matters only in time.
    pub fn new<L: Ord + Copy>(labels: &[L]) -> Self {
        Self::of_groups(
            &labels.iter().map(|&label| Some((label, 1))).collect::<Vec<_>>(),
            (0..labels.len() as u32).collect(),
        )
    }

    /// For rows that come in groups: each group's label and number of rows, unless it has none, and each row's group.
    pub fn of_groups<L: Ord + Copy>(groups: &[Option<(L, usize)>], mut of_row: Vec<u32>) -> Self {
        let mut ordered: Vec<(L, usize, usize)> = groups
            .iter()
            .enumerate()
            .filter_map(|(place, group)| group.map(|(label, rows)| (label, rows, place)))
            .collect();
        ordered.sort_unstable_by_key(|&(label, ..)| label);
        let mut unit_of = vec![0; groups.len()];
        let mut sizes = Vec::new();
        for unit in ordered.chunk_by(|a, b| a.0 == b.0) {
            unit.iter().for_each(|&(.., place)| unit_of[place] = sizes.len() as u32);
            sizes.push(unit.iter().map(|&(_, rows, _)| rows).sum());
        }
        of_row.iter_mut().for_each(|group| *group = unit_of[*group as usize]);
        Self { of_row, sizes, overlap: 1, is_timeline: false, days: None }
    }

    /// Each forecast's horizon spans this many consecutive units.
    pub fn overlapping(self, overlap: usize) -> Self {
        Self { overlap: overlap.max(1), ..self }
    }

    /// They are days, so every interval allows for slow dependence among them.
    pub fn in_time(self) -> Self {
        Self { is_timeline: true, ..self }
    }

    /// Rows may also depend on each other by day. Every interval and test takes the more cautious of the two groupings.
    pub fn crossed_with(self, days: Self) -> Self {
        Self { days: Some(Box::new(days)), ..self }
    }

    pub fn crossing(&self) -> Option<&Self> {
        self.days.as_deref()
    }

    /// These units, and then the days that cross them.
    pub fn groupings(&self) -> impl Iterator<Item = &Self> {
        std::iter::once(self).chain(self.crossing())
    }

    /// The grouping that is by day, if one is.
    pub fn timeline(&self) -> Option<&Self> {
        self.groupings().find(|units| units.is_timeline)
    }

    /// Each row's unit.
    pub fn of_row(&self) -> &[u32] {
        &self.of_row
    }

    pub fn count(&self) -> usize {
        self.sizes.len()
    }

    pub fn overlap(&self) -> usize {
        self.overlap
    }

    /// Whether these units can carry an interval.
    pub fn suffice(&self) -> bool {
        self.count() >= MIN_UNITS && self.cosine_terms() != Some(0)
    }

    /// 1/Σshare²: the number of equal units that would be as informative.
    pub fn effective(&self) -> f64 {
        let rows = self.of_row.len() as f64;
        1.0 / self.sizes.iter().map(|&size| (size as f64 / rows).powi(2)).sum::<f64>()
    }

    pub(crate) fn degrees_of_freedom(&self) -> f64 {
        let by_share = (self.effective() - 1.0).max(1.0);
        self.cosine_terms().map_or(by_share, |terms| by_share.min(terms as f64))
    }

    /// B = min(0.4·G^⅔, G/3h), where horizons overlap.
    fn cosine_terms(&self) -> Option<usize> {
        let units = self.count() as f64;
        (self.overlap > 1).then(|| (0.4 * (units * units).cbrt()).min(units / (3.0 * self.overlap as f64)) as usize)
    }

    /// Each unit's mean, in the units' order.
    pub fn means(&self, values: &[f64]) -> Vec<f64> {
        self.sums(values.iter().copied()).iter().zip(&self.sizes).map(|(sum, &size)| sum / size as f64).collect()
    }

    /// Each unit's sum, in the units' order.
    pub fn sums(&self, values: impl Iterator<Item = f64>) -> Vec<f64> {
        let mut sums = vec![0.0; self.count()];
        for (&unit, value) in self.of_row.iter().zip(values) {
            sums[unit as usize] += value;
        }
        sums
    }

    /// The sum over each run of `length` consecutive units.
    pub(crate) fn block_sums(&self, values: &[f64], length: usize) -> Vec<f64> {
        self.sums(values.iter().copied()).chunks(length).map(|block| block.iter().sum()).collect()
    }

    /// Each unit's sum of residuals and of values, and the sum of all the squared residuals. One pass takes no longer
    /// than a pass for any one of them.
    pub(crate) fn moments(&self, values: &[f64], mean: f64) -> (Vec<f64>, Vec<f64>, f64) {
        let mut sums = vec![[0.0; 2]; self.count()];
        let mut squares = 0.0;
        for (&unit, &value) in self.of_row.iter().zip(values) {
            let residual = value - mean;
            let sum = &mut sums[unit as usize];
            *sum = [sum[0] + residual, sum[1] + value];
            squares += residual * residual;
        }
        let (residuals, values) = sums.into_iter().map(<(f64, f64)>::from).unzip();
        (residuals, values, squares)
    }

    /// Each unit's sum of residuals.
    pub(crate) fn residuals(&self, values: &[f64], mean: f64) -> Vec<f64> {
        self.sums(values.iter().map(|value| value - mean))
    }

    /// The variance of the mean: G/(G−1)·ΣS²/n², where S is a unit's sum of residuals (Liang and Zeger, 1986).
    /// With an overlap, the larger of that and the equal-weighted cosine estimate (Lazarus, Lewis, Stock and
    /// Watson, 2018), which allows for correlation between neighbouring units.
    pub(crate) fn variance_from(&self, sums: &[f64]) -> f64 {
        let units = sums.len() as f64;
        let clustered = units / (units - 1.0) * sums.iter().map(|sum| sum * sum).sum::<f64>();
        let cosine = self
            .cosine_terms()
            .map_or(0.0, |terms| 2.0 * projections(sums, terms).map(|sum| sum * sum).sum::<f64>() / terms as f64);
        clustered.max(cosine) / (self.of_row.len() as f64).powi(2)
    }
}
