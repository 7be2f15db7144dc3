//! Scores of probability forecasts. Lower is better.

use crate::{Block, isotonic};

/// Brier = MCB − DSC + UNC (Dimitriadis, Gneiting and Jordan, 2021). Each lies from 0 to 1.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Decomposition {
    /// The mean squared error.
    pub brier: f64,
    /// Miscalibration: what recalibrating by the isotonic fit would save.
    pub mcb: f64,
    /// Discrimination: what the recalibrated forecasts save over the base rate. Higher is better.
    pub dsc: f64,
    /// Uncertainty: the base rate's own score.
    pub unc: f64,
}

/// From the blocks of [`crate::pool_ties`].
pub fn decompose(tied: &[Block]) -> Option<Decomposition> {
    let mut all = *tied.first()?;
    tied[1..].iter().for_each(|block| all.absorb(block));
    let score = |blocks: &[Block], forecast: fn(&Block) -> f64| {
        let error = |block: &Block| {
            let p = forecast(block);
            block.events as f64 * (1.0 - p).powi(2) + (block.rows - block.events) as f64 * p * p
        };
        blocks.iter().map(error).sum::<f64>() / all.rows as f64
    };
    let brier = score(tied, |block| block.low);
    let recalibrated = score(&isotonic(tied), Block::rate);
    let unc = score(&[all], Block::rate);
    Some(Decomposition { brier, mcb: (brier - recalibrated).max(0.0), dsc: (unc - recalibrated).max(0.0), unc })
}

/// −ln of the probability given to what happened, for each row. Never clipped: a wrong certainty is infinite.
pub fn log_losses(forecasts: &[f64], outcomes: &[bool]) -> Vec<f64> {
    forecasts.iter().zip(outcomes).map(|(&p, &event)| if event { -p.ln() } else { -(-p).ln_1p() }).collect()
}

pub const BINS: usize = 10;

/// The bin of a probability among equal ones. With ten: [0, 0.1), [0.1, 0.2), …, [0.9, 1].
#[inline]
pub fn bin_of(probability: f64, bins: usize) -> usize {
    // Comparing with each edge puts a value on an edge in the upper bin, however a product would round.
    let near = ((probability * bins as f64) as usize).min(bins.saturating_sub(1));
    let reaches = |edge: usize| probability >= edge as f64 / bins as f64;
    near + usize::from(near + 1 < bins && reaches(near + 1)) - usize::from(near > 0 && !reaches(near))
}
