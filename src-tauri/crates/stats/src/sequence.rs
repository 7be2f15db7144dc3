//! A betting confidence sequence for the mean of values from 0 to 1 (Waudby-Smith and Ramdas, 2024). It holds at every
//! length at once, so it may be looked at every day. A gambler bets that the mean is above, or below, some value; a
//! value is ruled out once that would have multiplied the stake by 2/α.

use crate::ALPHA;

/// Each is a share of the most that could be staked without going broke. They share the stake equally.
const BETS: [f64; 6] = [0.025, 0.05, 0.1, 0.2, 0.4, 0.8];

/// The capital after each value, betting that the mean is above `mean`.
fn capital_above(values: impl Iterator<Item = f64>, mean: f64) -> impl Iterator<Item = f64> {
    values.scan([0.0; BETS.len()], move |logs, value| {
        for (log, bet) in logs.iter_mut().zip(BETS) {
            *log += (bet * (value - mean) / mean).ln_1p();
        }
        Some(logs.iter().map(|log| log.exp()).sum::<f64>() / BETS.len() as f64)
    })
}

/// After each value: the two-sided p-value that the mean is a half, valid whenever it is read.
pub fn anytime_p_values(values: &[f64]) -> Vec<f64> {
    let up = capital_above(values.iter().copied(), 0.5);
    let down = capital_above(values.iter().map(|value| 1.0 - value), 0.5);
    up.zip(down).map(|(up, down)| (2.0 / up.max(down)).min(1.0)).collect()
}

/// The 95% bounds after all the values. They are not intersected with earlier ones, so they can follow a mean that drifts.
pub fn anytime_bounds(values: &[f64]) -> (f64, f64) {
    let lower = |flip: bool| {
        let values = || values.iter().map(move |&value| if flip { 1.0 - value } else { value });
        // Capital falls as the value bet against rises.
        let (mut out, mut within) = (0.0_f64, 1.0);
        for _ in 0..24 {
            let middle = out.midpoint(within);
            let ruled_out = capital_above(values(), middle).last().is_some_and(|capital| capital >= 2.0 / ALPHA);
            if ruled_out {
                out = middle;
            } else {
                within = middle;
            }
        }
        out
    };
    (lower(false), 1.0 - lower(true))
}
