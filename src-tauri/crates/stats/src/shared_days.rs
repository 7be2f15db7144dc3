//! How much the outcomes of one day move together, for drawing outcomes that do the same.

use rand::RngExt;
use rand_chacha::ChaCha8Rng;
use rand_distr::{Binomial, Distribution, StandardNormal};
use statrs::distribution::{Continuous, ContinuousCDF, Normal};

use crate::{Block, Units, bin_of};

/// Forecasts are grouped into this many even stretches, each of which gets one shift in a draw.
const STRETCHES: usize = 20;
/// A loading is read from a table at this many points, since working one out for each row would be slow.
const LOADINGS: usize = 1000;
const MOST_COVARIANCE: f64 = 1.3;
/// Days that add less than this share to the variance would widen the band by under 5%, and are mostly noise.
const LEAST_ADDED: f64 = 0.1;

/// Two outcomes of one day have the covariance r·f₁·f₂, where a forecast p has the loading f = φ(Φ⁻¹(p)). That is the
/// first order of a common normal factor.
pub struct SharedDays {
    loadings: Vec<f64>,
    /// For each day and stretch: what one standard shock that day adds to the stretch's mean, in loadings.
    shocks: Vec<[f64; STRETCHES]>,
}

impl SharedDays {
    /// `fit` is the isotonic fit of the same rows. `None` where their days add little.
    pub fn of(forecasts: &[f64], outcomes: &[bool], fit: &[Block], days: &Units) -> Option<Self> {
        let normal = Normal::standard();
        let loadings: Vec<f64> =
            (0..LOADINGS).map(|place| normal.pdf(normal.inverse_cdf((place as f64 + 0.5) / LOADINGS as f64))).collect();
        let mut sums = vec![(0.0, 0.0); days.count()];
        let mut counts = vec![[0.0; STRETCHES]; days.count()];
        let (mut squared_residuals, mut squared_loadings) = (0.0, 0.0);
        for ((&forecast, &happened), &day) in forecasts.iter().zip(outcomes).zip(days.of_row()) {
            let residual = f64::from(happened) - fit.get(fit.partition_point(|level| level.high < forecast))?.rate();
            let loading = loadings[bin_of(forecast, LOADINGS)];
            sums[day as usize].0 += residual;
            sums[day as usize].1 += loading;
            counts[day as usize][bin_of(forecast, STRETCHES)] += 1.0;
            squared_residuals += residual * residual;
            squared_loadings += loading * loading;
        }
        let shared = sums.iter().map(|(residuals, _)| residuals * residuals).sum::<f64>() - squared_residuals;
        let daily_loadings: f64 = sums.iter().map(|(_, loadings)| loadings * loadings).sum();
        if shared <= LEAST_ADDED * squared_residuals || daily_loadings <= squared_loadings {
            return None;
        }
        // A row's own variance is in the binomial draw already, so the shocks carry only what pairs of rows add.
        let added = shared.min(MOST_COVARIANCE * (daily_loadings - squared_loadings));
        let size = (added / daily_loadings).sqrt();
        let totals: [f64; STRETCHES] = std::array::from_fn(|stretch| counts.iter().map(|day| day[stretch]).sum());
        let shock =
            |day: &[f64; STRETCHES]| std::array::from_fn(|stretch| size * day[stretch] / totals[stretch].max(1.0));
        Some(Self { loadings, shocks: counts.iter().map(shock).collect() })
    }

    /// Gives each bin its events, as if its forecasts were true and each day had a shock.
    pub(crate) fn draw(&self, bins: &mut [Block], random: &mut ChaCha8Rng) {
        let mut shifts = [0.0; STRETCHES];
        for day in &self.shocks {
            let shock: f64 = random.sample(StandardNormal);
            shifts.iter_mut().zip(day).for_each(|(shift, share)| *shift += shock * share);
        }
        for bin in bins {
            let is_certain = bin.low <= 0.0 || bin.low >= 1.0;
            let loading = if is_certain { 0.0 } else { self.loadings[bin_of(bin.low, LOADINGS)] };
            let chance = (bin.low + loading * shifts[bin_of(bin.low, STRETCHES)]).clamp(0.0, 1.0);
            bin.events = Binomial::new(bin.rows, chance).map_or(0, |law| law.sample(random));
        }
    }
}
