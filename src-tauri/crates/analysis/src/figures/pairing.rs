//! The system against one baseline: the mean of their differences, and how sure that is.

use backsight_record::words::{ratio, to_u32};
use backsight_record::{Finite, Metric, Range};
use backsight_stats::{Estimate, PairedTest, Tested, Units, anytime_bounds, anytime_p_values, mean, paired_test};
use backsight_view::{Baseline, BaselineName, Comparison, Difference};

use super::dependence::Dependence;
use super::standing::{BaselineKind, BaselineScores, PairedScores};
use super::wording;

pub(crate) struct Pairing {
    pub name: BaselineName,
    /// The baseline's own result, and its hits and rows.
    theirs: f64,
    hits: Option<u32>,
    rows: u32,
    difference: f64,
    /// How far the system is ahead.
    pub lead: f64,
    pub test: Option<PairedTest>,
    /// For a confidence sequence: the lead and its p-value after each day.
    pub(super) path: Vec<(f64, f64)>,
    /// `worse` must hold against this one too.
    pub(super) confirms_worse: bool,
}

/// The test of each day's mean, where the units are days.
fn test_of_days(means: &[f64], units: &Units) -> Option<PairedTest> {
    units.timeline()?;
    paired_test(means, &Units::new(&Vec::from_iter(0..means.len())).in_time())
}

/// A confidence sequence takes the mean to be the same on every day. Where it drifts, the bounds must reach further.
pub(crate) fn allowing_for_drift(estimate: Estimate, means: &[f64], units: &Units) -> Estimate {
    let Some(PairedTest { slow, .. }) = test_of_days(means, units) else { return estimate };
    Estimate { low: estimate.low.min(slow.estimate.low), high: estimate.high.max(slow.estimate.high), ..estimate }
}

/// Each day's mean difference, moved to lie from 0 to 1.
fn rescaled(means: &[f64]) -> Vec<f64> {
    means.iter().map(|day| (day + 1.0) / 2.0).collect()
}

/// Of differences from −1 to 1, with days weighing alike.
pub(crate) fn sequential_test(differences: &[f64], units: &Units) -> Option<PairedTest> {
    if !units.suffice() {
        return None;
    }
    let means = units.means(differences);
    let (low, high) = anytime_bounds(&rescaled(&means));
    let estimate =
        Estimate { value: mean(&means)?, low: 2.0 * low - 1.0, high: 2.0 * high - 1.0, standard_error: f64::NAN };
    let plain = Tested { estimate, p_value: *anytime_p_values(&rescaled(&means)).last()? };
    let slow_p_value = test_of_days(&means, units).map_or(0.0, |days| days.slow.p_value);
    let slow =
        Tested { estimate: allowing_for_drift(estimate, &means, units), p_value: plain.p_value.max(slow_p_value) };
    Some(PairedTest { plain, slow })
}

impl Pairing {
    pub fn of(paired_scores: &PairedScores, baseline: &BaselineScores, dependence: &Dependence) -> Option<Self> {
        let differences: Vec<f64> =
            paired_scores.ours.iter().zip(&baseline.values).map(|(ours, theirs)| ours - theirs).collect();
        let units = &dependence.units;
        let in_sequence = dependence.sequence.is_some();
        let average = |values: &[f64]| if in_sequence { mean(&units.means(values)) } else { mean(values) };
        let ahead = |difference: f64| if paired_scores.lower_is_better { -difference } else { difference };
        let difference = average(&differences)?;
        let mut path = Vec::new();
        let mut hits = None;
        if in_sequence {
            let means = units.means(&differences);
            let mut sum = 0.0;
            for (day, p_value) in means.iter().zip(anytime_p_values(&rescaled(&means))) {
                sum += day;
                path.push((ahead(sum), p_value));
            }
        } else if baseline.kind == BaselineKind::Counted {
            hits = Some(to_u32(baseline.values.iter().filter(|&&hit| hit > 0.0).count()));
        }
        Some(Self {
            name: baseline.name.clone(),
            theirs: average(&baseline.values)?,
            hits,
            rows: to_u32(differences.len()),
            difference,
            lead: ahead(difference),
            test: if in_sequence { sequential_test(&differences, units) } else { paired_test(&differences, units) },
            path,
            confirms_worse: baseline.kind == BaselineKind::Neutral
                && units.groupings().any(|units| units.overlap() > 1),
        })
    }

    pub fn plain_p_value(&self) -> Option<f64> {
        Some(self.test?.plain.p_value)
    }

    pub fn slow_p_value(&self) -> Option<f64> {
        Some(self.test?.slow.p_value)
    }

    /// With the interval and p-value of `tested`.
    pub fn comparison(&self, metric: Metric, tested: Option<Tested>) -> Option<Comparison> {
        let most = if metric.info().range == Range::Unbounded { f64::MAX } else { 1.0 };
        let bounds = tested.map(|Tested { estimate, .. }| (estimate.low.max(-most), estimate.high.min(most)));
        let text = self.hits.map_or_else(|| wording::value(metric, self.theirs), |hits| ratio(hits, self.rows));
        let baseline =
            Baseline { name: self.name.clone(), value: Finite::new(self.theirs)?, k: self.hits, n: self.rows, text };
        let text = wording::difference(metric, self.difference, bounds);
        let difference =
            Difference::new(Finite::new(self.difference)?, bounds, tested.map(|tested| tested.p_value), text);
        Some(Comparison { baseline, difference })
    }
}
