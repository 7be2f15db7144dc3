//! 95% intervals that respect dependence. Each is `None` where the units do not suffice.

use statrs::distribution::{ContinuousCDF, Normal, StudentsT};

use crate::slow::SlowError;
use crate::{ALPHA, MIN_UNITS, Units, mean};

/// Variances below this are rounding error in a set of equal values.
const NO_SPREAD: f64 = 1e-24;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Estimate {
    pub value: f64,
    pub low: f64,
    pub high: f64,
    pub standard_error: f64,
}

/// `None` where the units are too few to carry an interval.
fn mean_if_enough(values: &[f64], units: &Units) -> Option<f64> {
    if units.suffice() { mean(values) } else { None }
}

/// How far a mean may be off, under one grouping of its rows.
struct Sampling<'a> {
    units: &'a Units,
    /// Each unit's sum of residuals.
    residuals: Vec<f64>,
    variance: f64,
    /// How many units have a sum that is not zero.
    differing: usize,
}

impl<'a> Sampling<'a> {
    /// Its variance is never below what independent rows would have.
    fn of(values: &[f64], mean: f64, units: &'a Units) -> Self {
        let rows = values.len() as f64;
        let (residuals, sums, squares) = units.moments(values, mean);
        let variance = units.variance_from(&residuals).max(squares / (rows - 1.0) / rows);
        Self { units, residuals, variance, differing: sums.iter().filter(|sum| sum.abs() > 1e-12).count() }
    }

    /// The caller caps the effective number of rows.
    fn of_rate(values: &[f64], rate: f64, units: &'a Units) -> Self {
        let residuals = units.residuals(values, rate);
        Self { units, variance: units.variance_from(&residuals), residuals, differing: units.count() }
    }

    /// The least that an exact sign-flip test could give, so that a few units cannot look certain.
    fn least_p_value(&self) -> f64 {
        2f64.powf(1.0 - self.differing as f64).min(1.0)
    }

    fn p_value(&self, mean: f64) -> Option<f64> {
        let t = StudentsT::new(0.0, 1.0, self.units.degrees_of_freedom()).ok()?;
        let statistic = mean.abs() / self.variance.sqrt();
        statistic.is_finite().then(|| (2.0 * t.sf(statistic)).clamp(self.least_p_value(), 1.0))
    }
}

/// The same under each of its groupings, the units' own first.
struct Samplings<'a>(Vec<Sampling<'a>>);

impl<'a> Samplings<'a> {
    fn of(units: &'a Units, each: impl Fn(&'a Units) -> Sampling<'a>) -> Self {
        Self(units.groupings().map(each).collect())
    }

    fn own_variance(&self) -> f64 {
        self.0[0].variance
    }

    /// The widest half-width of their 95% intervals.
    fn reach(&self) -> Option<f64> {
        self.0.iter().try_fold(0.0, |widest, own| Some((critical_t(own.units)? * own.variance.sqrt()).max(widest)))
    }

    fn slow_error(&self) -> Option<SlowError> {
        let timeline = self.0[0].units.timeline()?;
        let own = self.0.iter().find(|own| std::ptr::eq(own.units, timeline))?;
        SlowError::of(&own.residuals, timeline.of_row().len())
    }

    fn slow_reach(&self) -> Option<f64> {
        let reach = self.reach()?;
        Some(self.slow_error().map_or(reach, |slow| slow.reach(reach)))
    }

    /// Wilson's interval at the n whose variance gives the widest reach. The standard error stays the units' own.
    fn wilson(&self, value: f64, most_rows: f64) -> Option<Estimate> {
        let spread = value * (1.0 - value);
        let t = critical_t(self.0[0].units)?;
        let own = wilson_at(value, (spread / self.own_variance()).min(most_rows), t);
        let rows = (spread / (self.slow_reach()? / t).powi(2)).min(most_rows);
        Some(Estimate { standard_error: own.standard_error, ..wilson_at(value, rows, t) })
    }
}

/// Equal values show nothing about dependence, so each unit counts once.
fn wilson_of_equals(value: f64, units: &Units, most_rows: f64) -> Option<Estimate> {
    Some(wilson_at(value, fewest_effective(units).min(most_rows), critical_t(units)?))
}

fn fewest_effective(units: &Units) -> f64 {
    units.groupings().map(Units::effective).fold(f64::MAX, f64::min)
}

fn around(value: f64, reach: f64, standard_error: f64) -> Estimate {
    Estimate { value, low: value - reach, high: value + reach, standard_error }
}

/// For values of 0 and 1: Wilson's interval at the effective n, p(1−p)/variance, never above `most_rows`.
pub fn rate_interval(values: &[f64], units: &Units, most_rows: usize) -> Option<Estimate> {
    let rate = mean_if_enough(values, units)?;
    if rate * (1.0 - rate) <= 0.0 {
        return wilson_of_equals(rate, units, most_rows as f64);
    }
    Samplings::of(units, |units| Sampling::of_rate(values, rate, units)).wilson(rate, most_rows as f64)
}

/// For values from 0 to 1, such as squared errors: Wilson's shape, which leans away from the nearer bound, at the
/// n that gives the mean's variance.
pub fn bounded_mean_interval(values: &[f64], units: &Units) -> Option<Estimate> {
    let value = mean_if_enough(values, units)?.clamp(0.0, 1.0);
    let samplings = Samplings::of(units, |units| Sampling::of(values, value, units));
    if samplings.own_variance() <= NO_SPREAD || value * (1.0 - value) <= 0.0 {
        return wilson_of_equals(value, units, f64::MAX);
    }
    samplings.wilson(value, f64::MAX)
}

/// For any values: the mean ± t standard errors. Equal values get the error that one unit differing by 1 would give,
/// since no interval has zero width.
pub fn mean_interval(values: &[f64], units: &Units) -> Option<Estimate> {
    let value = mean_if_enough(values, units)?;
    let samplings = Samplings::of(units, |units| Sampling::of(values, value, units));
    if samplings.own_variance() <= NO_SPREAD {
        let error = 1.0 / fewest_effective(units);
        return Some(around(value, critical_t(units)? * error, error));
    }
    Some(around(value, samplings.slow_reach()?, samplings.own_variance().sqrt()))
}

/// A mean of paired differences, and the two-sided p-value that it is zero.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Tested {
    pub estimate: Estimate,
    pub p_value: f64,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct PairedTest {
    /// With the units taken as independent, apart from their overlap.
    pub plain: Tested,
    /// Allowing also for slow dependence among days.
    pub slow: Tested,
}

pub fn paired_test(differences: &[f64], units: &Units) -> Option<PairedTest> {
    let value = mean_if_enough(differences, units)?;
    let samplings = Samplings::of(units, |units| Sampling::of(differences, value, units));
    if samplings.own_variance() <= NO_SPREAD {
        // Every sign is the same, so the sign-flip test is exact. The error is that of one unit's having no difference.
        let p_value = samplings.0.iter().map(Sampling::least_p_value).fold(0.0, f64::max);
        let size = if p_value < 1.0 { value.abs() } else { 1.0 };
        let error = size / fewest_effective(units);
        let tested = Tested { estimate: around(value, critical_t(units)? * error, error), p_value };
        return Some(PairedTest { plain: tested, slow: tested });
    }
    let error = samplings.own_variance().sqrt();
    let reach = samplings.reach()?;
    let p_value = samplings.0.iter().try_fold(0.0, |largest, own| Some(own.p_value(value)?.max(largest)))?;
    let plain = Tested { estimate: around(value, reach, error), p_value };
    let slow = samplings.slow_error().map_or(plain, |slow| Tested {
        estimate: around(value, slow.reach(reach), error),
        p_value: slow.p_value(value).max(p_value),
    });
    Some(PairedTest { plain, slow })
}

/// How far from zero a difference must be to be a finding at `threshold`, given the half-width of its 95% interval.
pub fn reach_at(reach: f64, threshold: f64) -> f64 {
    let z = |alpha: f64| Normal::standard().inverse_cdf(1.0 - alpha.clamp(1e-12, 1.0) / 2.0);
    reach * z(threshold) / z(ALPHA)
}

/// How many standard errors a normal 95% interval reaches each way.
pub(crate) fn critical_z() -> f64 {
    Normal::standard().inverse_cdf(1.0 - ALPHA / 2.0)
}

fn critical_t(units: &Units) -> Option<f64> {
    let freedom = units.degrees_of_freedom();
    if freedom > 1000.0 {
        // Inverting the beta function loses accuracy here, where Fisher's expansion is exact to eight places.
        let z = critical_z();
        let second = (5.0 * z.powi(5) + 16.0 * z.powi(3) + 3.0 * z) / (96.0 * freedom * freedom);
        return Some(z + (z.powi(3) + z) / (4.0 * freedom) + second);
    }
    Some(StudentsT::new(0.0, 1.0, freedom).ok()?.inverse_cdf(1.0 - ALPHA / 2.0))
}

/// Wilson's interval for a published rate, whose rows cannot be checked for dependence.
pub fn plain_wilson(rate: f64, rows: u32) -> Option<Estimate> {
    (rows as usize >= MIN_UNITS).then(|| wilson_at(rate, f64::from(rows), critical_z()))
}

/// Wilson (1927), with t in place of z.
fn wilson_at(value: f64, rows: f64, t: f64) -> Estimate {
    let pull = t * t / rows;
    let variance = value * (1.0 - value) / rows;
    let centre = (value + pull / 2.0) / (1.0 + pull);
    let reach = t * (variance + pull / (4.0 * rows)).sqrt() / (1.0 + pull);
    let (low, high) = ((centre - reach).clamp(0.0, value), (centre + reach).clamp(value, 1.0));
    Estimate { value, low, high, standard_error: variance.sqrt() }
}
