//! Where the reliability curve of calibrated forecasts would fall.

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rand_distr::weighted::WeightedAliasIndex;
use rand_distr::{Binomial, Distribution};

use crate::{Block, SharedDays, isotonic};

const BAND_LEVEL: f64 = 0.9;
const MOST_BINS: u64 = 2000;
const DRAWS: usize = 400;

/// From this many rows, a table of a bin's chances repays making it.
const LEAST_TABLED: u64 = 100;

/// How many of a bin's forecasts come true, if they are calibrated.
enum Law {
    Direct(Binomial),
    /// The least count that it has a chance for, and the chances from there up.
    Tabled(u64, WeightedAliasIndex<f64>),
}

impl Law {
    fn of(bin: &Block) -> Option<Self> {
        Self::tabled(bin.rows, bin.low).or_else(|| Binomial::new(bin.rows, bin.low).ok().map(Self::Direct))
    }

    fn tabled(rows: u64, chance: f64) -> Option<Self> {
        let odds = chance / (1.0 - chance);
        if rows < LEAST_TABLED || !odds.is_normal() {
            return None;
        }
        // What lies further out has a chance below one in a billion.
        let mean = rows as f64 * chance;
        let reach = 7.0 * (mean * (1.0 - chance)).sqrt() + 7.0;
        let (least, most) = ((mean - reach) as u64, rows.min((mean + reach) as u64));
        let next = |weight: &mut f64, count: u64| {
            Some(std::mem::replace(weight, *weight * odds * (rows - count) as f64 / (count + 1) as f64))
        };
        Some(Self::Tabled(least, WeightedAliasIndex::new((least..=most).scan(1.0, next).collect()).ok()?))
    }

    fn sample(&self, random: &mut ChaCha8Rng) -> u64 {
        match self {
            Self::Direct(law) => law.sample(random),
            Self::Tabled(least, chances) => least + chances.sample(random) as u64,
        }
    }
}

/// The pointwise 90% consistency band, as (forecast, lower edge, upper edge), from the blocks of [`crate::pool_ties`].
/// Outcomes are drawn as if the forecasts were true, on at most 2,000 bins of equal count, and the curve is refitted.
/// It is never a finding: every calibrated curve leaves it somewhere.
pub fn consistency_band(tied: &[Block], shared: Option<&SharedDays>, seed: u64) -> Vec<(f64, f64, f64)> {
    let mut bins = equal_count_bins(tied);
    let Some(laws) = bins.iter().map(Law::of).collect::<Option<Vec<_>>>() else { return Vec::new() };
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let mut fitted = bins.iter().map(|_| Vec::with_capacity(DRAWS)).collect::<Vec<_>>();
    for _ in 0..DRAWS {
        match shared {
            Some(shared) => shared.draw(&mut bins, &mut random),
            None => bins.iter_mut().zip(&laws).for_each(|(bin, law)| bin.events = law.sample(&mut random)),
        }
        let mut places = bins.iter().zip(&mut fitted);
        for level in isotonic(&bins) {
            let mut rows = 0;
            while rows < level.rows
                && let Some((bin, draws)) = places.next()
            {
                draws.push(level.rate());
                rows += bin.rows;
            }
        }
    }
    let outside = (DRAWS as f64 * (1.0 - BAND_LEVEL) / 2.0).round() as usize;
    let edges = |(bin, mut draws): (&Block, Vec<f64>)| {
        let mut nth = |place: usize| *draws.select_nth_unstable_by(place, f64::total_cmp).1;
        (bin.low, nth(outside - 1), nth(DRAWS - outside))
    };
    bins.iter().zip(fitted).map(edges).collect()
}

/// Each bin stands at its mean forecast. Ties are never split.
fn equal_count_bins(tied: &[Block]) -> Vec<Block> {
    let few = tied.len() as u64 <= MOST_BINS;
    let least_rows = if few { 1 } else { tied.iter().map(|block| block.rows).sum::<u64>().div_ceil(MOST_BINS) };
    let mut bins = Vec::new();
    let (mut rows, mut sum) = (0, 0.0);
    for (place, block) in tied.iter().enumerate() {
        rows += block.rows;
        sum += block.low * block.rows as f64;
        if rows >= least_rows || place + 1 == tied.len() {
            let mean = (sum / rows as f64).clamp(0.0, 1.0);
            bins.push(Block { low: mean, high: mean, rows, events: 0 });
            (rows, sum) = (0, 0.0);
        }
    }
    bins
}
