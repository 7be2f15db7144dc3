//! Tests that hold on a handful of cases.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use statrs::distribution::{ContinuousCDF, DiscreteCDF, Hypergeometric, Normal};

use crate::{ALPHA, Estimate, MIN_UNITS, mean};

/// Past this many steps the exact distribution gives way to the normal one, which is then close.
const MOST_STEPS: f64 = 2e8;
/// Up to this many differences that fall on no grid are rounded to a fine one.
const MOST_ROUNDED: usize = 200;
const RESAMPLES: usize = 4000;
const NOTHING: f64 = 1e-9;

/// The two-sided p-value of the sign-flip test: the share of all ways to flip the signs whose sum is as far from zero.
pub fn sign_flip_p_value(differences: &[f64]) -> f64 {
    let sizes: Vec<f64> = differences.iter().map(|value| value.abs()).filter(|&size| size > NOTHING).collect();
    let observed = differences.iter().sum::<f64>().abs();
    if observed <= NOTHING {
        return 1.0;
    }
    // Differences of rates are fractions with small denominators, so their sums fall on a grid.
    let is_whole = |scale: f64| sizes.iter().all(|size| (size * scale - (size * scale).round()).abs() < 1e-6);
    let total: f64 = sizes.iter().sum();
    let affordable = |scale: &f64| total * scale * sizes.len() as f64 <= MOST_STEPS;
    let grid = (1..=2520).map(f64::from).take_while(affordable).find(|&scale| is_whole(scale));
    let scale = match grid {
        Some(scale) => scale,
        None if sizes.len() <= MOST_ROUNDED => 1e5 / total,
        None => {
            let spread = sizes.iter().map(|size| size * size).sum::<f64>().sqrt();
            return (2.0 * Normal::standard().sf(observed / spread)).min(1.0);
        }
    };
    let steps = |value: &f64| (value.abs() * scale).round() as usize;
    let side = |sign: f64| differences.iter().filter(|value| *value * sign > 0.0).map(steps).sum::<usize>();
    // The chance of each sum of the flipped sizes, up to the lesser side's.
    let mut chances = vec![0.0; side(1.0).min(side(-1.0)) + 1];
    chances[0] = 1.0;
    for step in sizes.iter().map(steps) {
        for sum in (0..chances.len()).rev() {
            chances[sum] = (chances[sum] + sum.checked_sub(step).map_or(0.0, |rest| chances[rest])) / 2.0;
        }
    }
    (2.0 * chances.iter().sum::<f64>()).min(1.0)
}

/// Wilcoxon's signed-rank test (1945): the sum of the signed ranks, and its two-sided p-value. Zeros are dropped, and
/// ties share their ranks.
pub fn wilcoxon(differences: &[f64]) -> (f64, f64) {
    let largest = differences.iter().fold(0.0, |largest: f64, value| largest.max(value.abs()));
    let mut sorted: Vec<f64> = differences.iter().copied().filter(|value| value.abs() > largest * NOTHING).collect();
    sorted.sort_by(|a, b| a.abs().total_cmp(&b.abs()));
    let mut ranks: Vec<f64> = Vec::new();
    for tied in sorted.chunk_by(|a, b| b.abs() - a.abs() <= largest * NOTHING) {
        let rank = ranks.len() as f64 + (tied.len() as f64 + 1.0) / 2.0;
        ranks.extend(tied.iter().map(|value| rank.copysign(*value)));
    }
    (ranks.iter().sum(), sign_flip_p_value(&ranks))
}

/// The mean with a percentile bootstrap interval.
pub fn bootstrap_mean(values: &[f64], seed: u64) -> Option<Estimate> {
    if values.len() < MIN_UNITS {
        return None;
    }
    let value = mean(values)?;
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let mut resample = || values.iter().map(|_| values[random.random_range(0..values.len())]).sum::<f64>();
    let means: Vec<f64> = (0..RESAMPLES).map(|_| resample() / values.len() as f64).collect();
    let standard_error = mean(&means.iter().map(|drawn| (drawn - value).powi(2)).collect::<Vec<_>>())?.sqrt();
    let (low, high) = (quantile(&means, ALPHA / 2.0)?, quantile(&means, 1.0 - ALPHA / 2.0)?);
    Some(Estimate { value, low, high, standard_error })
}

/// Interpolated between the two nearest values.
pub fn quantile(values: &[f64], level: f64) -> Option<f64> {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    let place = level * sorted.len().checked_sub(1)? as f64;
    let (below, above) = (sorted.get(place.floor() as usize)?, sorted.get(place.ceil() as usize)?);
    Some(below + (above - below) * place.fract())
}

/// Fisher's exact test, one-sided: the chance of so few hits `after`, given hits and tries on both sides.
pub fn fall_p_value(before: (u64, u64), after: (u64, u64)) -> f64 {
    Hypergeometric::new(before.1 + after.1, before.0 + after.0, after.1).map_or(1.0, |draws| draws.cdf(after.0))
}

/// The chance that `k` of a case's runs, drawn without replacement, all passed: C(c,k)/C(n,k).
pub fn pass_hat(passes: u32, runs: u32, k: u32) -> Option<f64> {
    (k <= runs).then(|| (0..k).map(|drawn| f64::from(passes.saturating_sub(drawn)) / f64::from(runs - drawn)).product())
}

#[cfg(test)]
mod tests {
    use super::*;

    const SCORES: [f64; 11] = [0.3, -0.1, 0.25, 0.4, 0.1, 0.25, 0.0, 0.6, -0.05, 0.2, 0.15];

    /// From `permutation_test` and `wilcoxon` over every permutation, `fisher_exact`, and `bootstrap` with 200,000 draws.
    #[test]
    fn it_matches_scipy() {
        let changes = [-4.0, -8.0, 4.0, -12.0, -4.0, 0.0, -8.0, -3.0, 6.0, -12.0].map(|twelfths| twelfths / 12.0);
        assert_eq!(sign_flip_p_value(&changes), 0.070_312_5);
        assert_eq!(wilcoxon(&SCORES), (55.0 - 2.0 * 3.5, 0.011_718_75));
        assert!((fall_p_value((11, 13), (4, 12)) - 0.012_706_959_213_891_504).abs() < 1e-10);
        assert!((quantile(&SCORES, 0.95).unwrap() - 0.5).abs() < 1e-12);
        let Estimate { low, high, .. } = bootstrap_mean(&SCORES, 1).unwrap();
        assert!((low - 0.0818).abs() < 0.01 && (high - 0.3091).abs() < 0.01, "{low} to {high}");
    }
}
