//! Which of several systems cannot be told from the best: a model confidence set (Hansen, Lunde and Nason, 2011), with
//! signs flipped in place of their bootstrap.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{ALPHA, Units, paired_test};

const FLIPS: usize = 999;
/// More units than this are pooled with their neighbours, which loses next to no power.
const MOST_BLOCKS: usize = 400;

/// `losses` has each system's loss on each of the same rows. A system is dropped only if it also loses the paired test,
/// which allows for slow dependence as flipping signs does not.
pub fn among_best(losses: &[Vec<f64>], units: &Units, seed: u64) -> Vec<bool> {
    let mut is_kept = vec![true; losses.len()];
    let length = units.count().div_ceil(MOST_BLOCKS).max(units.overlap());
    let blocks: Vec<Vec<f64>> = losses.iter().map(|own| units.block_sums(own, length)).collect();
    let totals: Vec<f64> = blocks.iter().map(|own| own.iter().sum()).collect();

    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let mut flip = || {
        let signs =
            Vec::from_iter((0..units.count().div_ceil(length)).map(|_| if random.random() { 1.0 } else { -1.0 }));
        Vec::from_iter(blocks.iter().map(|own| own.iter().zip(&signs).map(|(loss, sign)| loss * sign).sum::<f64>()))
    };
    let flipped: Vec<Vec<f64>> = (0..FLIPS).map(|_| flip()).collect();

    // Each pair that differs, with what its sum of differences is divided by.
    let mut pairs: Vec<(usize, usize, f64)> = Vec::new();
    for (one, ours) in blocks.iter().enumerate() {
        for (other, theirs) in blocks.iter().enumerate().take(one) {
            let squares: f64 = ours.iter().zip(theirs).map(|(a, b)| (a - b).powi(2)).sum();
            if squares > 1e-24 {
                pairs.push((one, other, squares.sqrt()));
            }
        }
    }
    let size = |sums: &[f64], &(one, other, scale): &(usize, usize, f64)| (sums[one] - sums[other]).abs() / scale;
    while let Some(&widest) = pairs.iter().max_by(|a, b| size(&totals, a).total_cmp(&size(&totals, b))) {
        let seen = size(&totals, &widest) - 1e-9;
        let as_wide = flipped.iter().filter(|sums| pairs.iter().any(|pair| size(sums, pair) >= seen)).count();
        let (one, other, _) = widest;
        let differences: Vec<f64> = losses[one].iter().zip(&losses[other]).map(|(a, b)| a - b).collect();
        let is_lasting = paired_test(&differences, units).is_some_and(|test| test.slow.p_value <= ALPHA);
        if (as_wide + 1) as f64 / (FLIPS + 1) as f64 > ALPHA || !is_lasting {
            break;
        }
        let worse = if totals[one] > totals[other] { one } else { other };
        is_kept[worse] = false;
        pairs.retain(|&(one, other, _)| one != worse && other != worse);
    }
    is_kept
}
