//! Whether chances mean what they say, and if not, which way they are off.

use std::ops::RangeInclusive;

use backsight_record::Metric;
use backsight_stats::{BINS, Estimate, Logistic, Tested, Units, bin_of, log_odds, mean, paired_test};
use backsight_tables::ForecastRow;
use backsight_view::{Diagnosis, Figure, Scale};

use super::scored::Scored;
use crate::figures::GradedSample;

/// The levels of the three tests, which together make a false fault about as rare as a false finding.
const SLOPE_LEVEL: f64 = 0.025;
const BIAS_LEVEL: f64 = 0.025;
const BINS_LEVEL: f64 = 0.005;

/// `calibrated` needs both intervals inside these, and no bin off by more than the last.
pub(super) const SLOPE_MARGINS: RangeInclusive<f64> = 0.8..=1.25;
pub(super) const BIAS_MARGIN: f64 = 0.03;
const BIN_MARGIN: f64 = 0.05;

/// A few rows that all miss a rare event have no spread, and look certain. So a gap must also be this many of the
/// standard errors that true chances would give.
const LEAST_BIAS_ERRORS: f64 = 2.0;
const LEAST_BIN_ERRORS: f64 = 3.0;
/// Chi-squared of ten bins about the fitted line, which luck passes about once in 400.
const LEAST_MISFIT: f64 = 24.0;

pub(super) struct Checked {
    pub slope: Figure,
    pub bias: Figure,
    pub diagnosis: Diagnosis,
}

#[derive(Clone, Copy, Default)]
struct Bin {
    rows: f64,
    /// Sums over its rows: of the outcome less the chance, and of the variance that the chance implies.
    gap: f64,
    variance: f64,
}

impl Bin {
    fn errors(&self) -> f64 {
        self.gap.abs() / self.variance.sqrt().max(1e-9)
    }

    fn is_wide(&self) -> bool {
        self.gap.abs() > BIN_MARGIN * self.rows
    }

    fn looks_off(&self) -> bool {
        self.is_wide() && self.errors() > LEAST_BIN_ERRORS
    }
}

/// Rows are binned by what was said, and held against `chances`.
fn binned(scored: &Scored, chances: &[f64]) -> [Bin; BINS] {
    let mut bins = [Bin::default(); BINS];
    for ((&said, &happened), &chance) in scored.values.iter().zip(&scored.outcomes).zip(chances) {
        let bin = &mut bins[bin_of(said, BINS)];
        bin.rows += 1.0;
        bin.gap += f64::from(happened) - chance;
        bin.variance += chance * (1.0 - chance);
    }
    bins
}

fn miscalibration(bins: &[Bin]) -> f64 {
    bins.iter().filter(|bin| bin.rows > 0.0).map(|bin| bin.gap * bin.gap / bin.rows).sum()
}

/// The place of the bin that is most surely off by more than the margin.
fn worst_of(bins: &[Bin]) -> Option<usize> {
    (0..bins.len())
        .filter(|&place| bins[place].is_wide())
        .max_by(|&a, &b| bins[a].errors().total_cmp(&bins[b].errors()))
}

pub(super) fn worst_bin(scored: &Scored) -> Option<usize> {
    worst_of(&binned(scored, &scored.values))
}

fn tested(values: &[f64], units: &Units) -> Option<Tested> {
    Some(paired_test(values, units)?.slow)
}

/// The gaps of every bin that looks off are tested together, each in its own direction.
fn has_bin_off(scored: &Scored, chances: &[f64], bins: &[Bin; BINS], family: f64) -> bool {
    if !bins.iter().any(Bin::looks_off) {
        return false;
    }
    let signs = bins.map(|bin| if bin.looks_off() { bin.gap.signum() } else { 0.0 });
    let rows = scored.values.iter().zip(&scored.outcomes).zip(chances);
    let gaps = rows.map(|((&said, &happened), chance)| signs[bin_of(said, BINS)] * (f64::from(happened) - chance));
    tested(&Vec::from_iter(gaps), &scored.graded_sample.dependence.units)
        .is_some_and(|test| test.p_value <= BINS_LEVEL / BINS as f64 / family)
}

fn shifted(bias: f64, scale: Scale) -> Diagnosis {
    match (bias < 0.0, scale == Scale::Confidence) {
        (true, true) => Diagnosis::Overconfident,
        (false, true) => Diagnosis::Underconfident,
        (true, false) => Diagnosis::TooHigh,
        (false, false) => Diagnosis::TooLow,
    }
}

fn tilted(slope: f64) -> Diagnosis {
    if slope < 1.0 { Diagnosis::Overconfident } else { Diagnosis::Underconfident }
}

/// Where the slope and the bias are both off, what the fit does to most forecasts names the fault.
fn by_the_fit(scored: &Scored, fitted: &[f64], slope: f64, bias: f64) -> Diagnosis {
    let share = |test: &dyn Fn(f64, f64) -> bool| {
        let rows = scored.values.iter().zip(fitted).filter(|&(&said, &fitted)| test(said, fitted));
        rows.count() as f64 / fitted.len() as f64
    };
    let follows_slope = share(&|said, fitted| ((fitted - said) * (said - 0.5) < 0.0) == (slope < 1.0));
    let follows_bias = share(&|said, fitted| (fitted < said) == (bias < 0.0));
    if follows_bias >= 0.85 && follows_slope < 0.75 { shifted(bias, scored.scale) } else { tilted(slope) }
}

fn is_within_margins(graded_sample: &GradedSample<ForecastRow>, slope: Estimate, bias: Estimate) -> bool {
    let unanswered = graded_sample.sample.unanswered(&graded_sample.measure).count() as f64;
    // Each unanswered row could have moved the bias by a whole row (rule 6).
    let room = BIAS_MARGIN - unanswered / (graded_sample.counted.len() as f64 + unanswered);
    SLOPE_MARGINS.contains(&slope.low) && SLOPE_MARGINS.contains(&slope.high) && bias.low >= -room && bias.high <= room
}

pub(super) fn in_words(diagnosis: Diagnosis) -> &'static str {
    match diagnosis {
        Diagnosis::Overconfident => "is overconfident",
        Diagnosis::Underconfident => "is underconfident",
        Diagnosis::TooHigh => "gives chances that are too high",
        Diagnosis::TooLow => "gives chances that are too low",
        Diagnosis::Uneven => "is unevenly calibrated",
        Diagnosis::Calibrated => "is calibrated",
        Diagnosis::NotEstablished => "is not shown to be calibrated, nor to be off",
    }
}

/// Whether the fitted slope differs from 1. The estimate is of the slope itself.
fn test_slope(fit: Logistic, odds: &[f64], outcomes: &[bool], units: &Units) -> Option<Tested> {
    let departures: Vec<f64> = fit.slope_values(odds, outcomes).iter().map(|value| value - 1.0).collect();
    let test = tested(&departures, units)?;
    let Estimate { low, high, standard_error, .. } = test.estimate;
    Some(Tested { estimate: Estimate { value: fit.slope, low: low + 1.0, high: high + 1.0, standard_error }, ..test })
}

/// `family` is how many groups are checked together.
pub(super) fn check(scored: &Scored, family: usize) -> Checked {
    let Scored { graded_sample, values, outcomes, scale, .. } = scored;
    let units = &graded_sample.dependence.units;
    let family = family as f64;
    let odds: Vec<f64> = values.iter().map(|&chance| log_odds(chance)).collect();
    let fit = Logistic::fit(&odds, outcomes);
    let slope_test = fit.and_then(|fit| test_slope(fit, &odds, outcomes, units));
    let gaps: Vec<f64> = values.iter().zip(outcomes).map(|(said, &happened)| f64::from(happened) - said).collect();
    let bias_test = tested(&gaps, units);

    let bins = binned(scored, values);
    let whole = Bin {
        rows: values.len() as f64,
        gap: bins.iter().map(|bin| bin.gap).sum(),
        variance: bins.iter().map(|bin| bin.variance).sum(),
    };
    let is_tilted = slope_test.is_some_and(|test| test.p_value <= SLOPE_LEVEL / family);
    let is_shifted =
        whole.errors() > LEAST_BIAS_ERRORS && bias_test.is_some_and(|test| test.p_value <= BIAS_LEVEL / family);
    let is_off = has_bin_off(scored, values, &bins, family);
    let is_close = slope_test
        .zip(bias_test)
        .is_some_and(|(slope, bias)| is_within_margins(graded_sample, slope.estimate, bias.estimate));
    let diagnosis = match fit {
        _ if is_close && !bins.iter().any(Bin::looks_off) => Diagnosis::Calibrated,
        _ if !is_tilted && !is_shifted && is_off => Diagnosis::Uneven,
        _ if !is_tilted && !is_shifted => Diagnosis::NotEstablished,
        None => shifted(whole.gap, *scale),
        Some(fit) => {
            let fitted: Vec<f64> = odds.iter().map(|&odds| fit.chance(odds)).collect();
            let left = binned(scored, &fitted);
            let misfits = is_off && left.iter().map(|bin| bin.errors().powi(2)).sum::<f64>() > LEAST_MISFIT;
            if miscalibration(&left) > miscalibration(&bins) / 2.0
                && (misfits || has_bin_off(scored, &fitted, &left, family))
            {
                Diagnosis::Uneven
            } else if !is_shifted {
                tilted(fit.slope)
            } else if !is_tilted {
                shifted(whole.gap, *scale)
            } else {
                by_the_fit(scored, &fitted, fit.slope, whole.gap)
            }
        }
    };

    let no_fit = || "No value, since the forecasts are all alike, or part the outcomes perfectly".to_owned();
    let value = fit.map(|fit| Some(fit.slope)).ok_or_else(no_fit);
    let mut slope = graded_sample.statistic(Metric::CalibrationSlope, value, slope_test.map(|test| test.estimate));
    slope.claim.diagnosis = Some(diagnosis);
    if slope.n > 0 {
        slope.claim.text += &format!(" It {}.", in_words(diagnosis));
    }
    let bias = graded_sample.statistic(Metric::CalibrationBias, Ok(mean(&gaps)), bias_test.map(|test| test.estimate));
    Checked { slope, bias, diagnosis }
}
