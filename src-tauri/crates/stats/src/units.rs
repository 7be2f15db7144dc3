//! The units of dependence: rows within one may be correlated in any way.

use std::f64::consts::PI;

/// With fewer units there are counts, but no interval and no finding.
pub const MIN_UNITS: usize = 5;

#[derive(Debug, Clone)]
pub struct Units {
    of_row: Vec<usize>,
    sizes: Vec<usize>,
    overlap: usize,
}

impl Units {
    /// One label a row. Labels order the units, which matters only with an overlap.
    pub fn new<L: Ord + Copy>(labels: &[L]) -> Self {
        let mut distinct = labels.to_vec();
        distinct.sort_unstable();
        distinct.dedup();
        let of_row: Vec<usize> = labels.iter().map(|label| distinct.partition_point(|other| other < label)).collect();
        let mut sizes = vec![0; distinct.len()];
        for &unit in &of_row {
            sizes[unit] += 1;
        }
        Self { of_row, sizes, overlap: 1 }
    }

    /// Each forecast's horizon spans this many consecutive units.
    pub fn overlapping(self, overlap: usize) -> Self {
        Self { overlap: overlap.max(1), ..self }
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
    pub(crate) fn effective(&self) -> f64 {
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
            sums[unit] += value;
        }
        sums
    }

    /// The variance of the mean: G/(G−1)·ΣS²/n², where S is a unit's sum of residuals (Liang and Zeger, 1986).
    /// With an overlap, the larger of that and the equal-weighted cosine estimate (Lazarus, Lewis, Stock and
    /// Watson, 2018), which allows for correlation between neighbouring units.
    pub(crate) fn variance_of_mean(&self, values: &[f64], mean: f64) -> f64 {
        let sums = self.sums(values.iter().map(|value| value - mean));
        let units = sums.len() as f64;
        let clustered = units / (units - 1.0) * sums.iter().map(|sum| sum * sum).sum::<f64>();
        let cosine = self.cosine_terms().map_or(0.0, |terms| {
            let projection = |term: usize| -> f64 {
                let wave = |place: usize| (PI * term as f64 * (place as f64 + 0.5) / units).cos();
                sums.iter().enumerate().map(|(place, sum)| wave(place) * sum).sum()
            };
            2.0 * (1..=terms).map(|term| projection(term).powi(2)).sum::<f64>() / terms as f64
        });
        clustered.max(cosine) / (values.len() as f64).powi(2)
    }
}
