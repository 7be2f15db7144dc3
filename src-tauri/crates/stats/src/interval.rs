//! 95% intervals that respect dependence. Each is `None` where the units do not suffice.

use statrs::distribution::{ContinuousCDF, Normal, StudentsT};

use crate::{MIN_UNITS, Units};

pub const ALPHA: f64 = 0.05;

/// Variances below this are rounding error in a set of equal values.
const NO_SPREAD: f64 = 1e-24;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Estimate {
    pub value: f64,
    pub low: f64,
    pub high: f64,
    pub standard_error: f64,
}

pub fn mean(values: &[f64]) -> Option<f64> {
    (!values.is_empty()).then(|| values.iter().sum::<f64>() / values.len() as f64)
}

/// For values of 0 and 1: Wilson's interval at the effective n, p(1−p)/variance, never above `most_rows`.
/// A rate of 0 or 1 shows nothing about dependence, so each unit then counts once.
pub fn rate_interval(values: &[f64], units: &Units, most_rows: usize) -> Option<Estimate> {
    let rate = mean(values).filter(|_| units.suffice())?;
    let spread = rate * (1.0 - rate);
    let effective = if spread > 0.0 { spread / units.variance_of_mean(values, rate) } else { units.effective() };
    wilson(rate, effective.min(most_rows as f64), units)
}

/// For values from 0 to 1, such as squared errors: Wilson's shape, which leans away from the nearer bound, at the
/// n that gives the mean's variance.
pub fn bounded_mean_interval(values: &[f64], units: &Units) -> Option<Estimate> {
    let value = mean(values).filter(|_| units.suffice())?.clamp(0.0, 1.0);
    let (spread, variance) = (value * (1.0 - value), variance(values, value, units).0);
    wilson(value, if variance > NO_SPREAD && spread > 0.0 { spread / variance } else { units.effective() }, units)
}

/// For any values: the mean ± t standard errors. Equal values get the error that one unit differing by 1 would give,
/// since no interval has zero width.
pub fn mean_interval(values: &[f64], units: &Units) -> Option<Estimate> {
    Some(paired_test(values, units)?.0)
}

/// [`mean_interval`] and [`paired_p_value`] together.
pub fn paired_test(differences: &[f64], units: &Units) -> Option<(Estimate, Option<f64>)> {
    let value = mean(differences).filter(|_| units.suffice())?;
    let (variance, sums) = variance(differences, value, units);
    let standard_error = if variance > NO_SPREAD { variance.sqrt() } else { 1.0 / units.effective() };
    let reach = critical_t(units)? * standard_error;
    let estimate = Estimate { value, low: value - reach, high: value + reach, standard_error };
    Some((estimate, p_value(&sums, &estimate, units)))
}

/// The two-sided p-value that paired differences have mean zero. It is never below 2^(1−u), the least that an exact
/// sign-flip test could give with u units that differ, so that a few units cannot look certain.
pub fn paired_p_value(differences: &[f64], estimate: &Estimate, units: &Units) -> Option<f64> {
    p_value(&units.sums(differences.iter().copied()), estimate, units)
}

fn p_value(sums: &[f64], estimate: &Estimate, units: &Units) -> Option<f64> {
    let t = StudentsT::new(0.0, 1.0, units.degrees_of_freedom()).ok()?;
    let statistic = (estimate.value / estimate.standard_error).abs();
    let differing = sums.iter().filter(|sum| sum.abs() > 1e-12).count();
    statistic.is_finite().then(|| (2.0 * t.sf(statistic)).max(2f64.powf(1.0 - differing as f64)).min(1.0))
}

/// How far from zero a difference must be to be a finding at `threshold`, given the half-width of its 95% interval.
pub fn reach_at(reach: f64, threshold: f64) -> f64 {
    let z = |alpha: f64| Normal::standard().inverse_cdf(1.0 - alpha.clamp(1e-12, 1.0) / 2.0);
    reach * z(threshold) / z(ALPHA)
}

/// Never below the variance that independent rows would have. Each unit's sum comes with it.
fn variance(values: &[f64], mean: f64, units: &Units) -> (f64, Vec<f64>) {
    let (rows, (residuals, sums, squares)) = (values.len() as f64, units.moments(values, mean));
    (units.variance_from(&residuals).max(squares / (rows - 1.0) / rows), sums)
}

fn critical_t(units: &Units) -> Option<f64> {
    let (freedom, level) = (units.degrees_of_freedom(), 1.0 - ALPHA / 2.0);
    if freedom > 1000.0 {
        // Inverting the beta function loses accuracy here, where Fisher's expansion is exact to eight places.
        let z = Normal::standard().inverse_cdf(level);
        let second = (5.0 * z.powi(5) + 16.0 * z.powi(3) + 3.0 * z) / (96.0 * freedom * freedom);
        return Some(z + (z.powi(3) + z) / (4.0 * freedom) + second);
    }
    Some(StudentsT::new(0.0, 1.0, freedom).ok()?.inverse_cdf(level))
}

/// Wilson's interval for a published rate, whose rows cannot be checked for dependence.
pub fn plain_wilson(rate: f64, rows: u32) -> Option<Estimate> {
    (rows as usize >= MIN_UNITS)
        .then(|| wilson_at(rate, f64::from(rows), Normal::standard().inverse_cdf(1.0 - ALPHA / 2.0)))
}

/// Wilson (1927), with t in place of z.
fn wilson(value: f64, rows: f64, units: &Units) -> Option<Estimate> {
    Some(wilson_at(value, rows, critical_t(units)?))
}

fn wilson_at(value: f64, rows: f64, t: f64) -> Estimate {
    let (pull, variance) = (t * t / rows, value * (1.0 - value) / rows);
    let centre = (value + pull / 2.0) / (1.0 + pull);
    let reach = t * (variance + pull / (4.0 * rows)).sqrt() / (1.0 + pull);
    let (low, high) = ((centre - reach).clamp(0.0, value), (centre + reach).clamp(value, 1.0));
    Estimate { value, low, high, standard_error: variance.sqrt() }
}
