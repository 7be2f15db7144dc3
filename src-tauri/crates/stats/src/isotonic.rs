//! Isotonic regression by pooling adjacent violators.

/// Forecasts from `low` to `high`: how many there are, and how many came true.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Block {
    pub low: f64,
    pub high: f64,
    pub rows: u64,
    pub events: u64,
}

impl Block {
    pub fn rate(&self) -> f64 {
        self.events as f64 / self.rows as f64
    }

    pub(crate) fn absorb(&mut self, next: &Block) {
        self.high = next.high;
        self.rows += next.rows;
        self.events += next.events;
    }
}

/// One block for each distinct forecast, in rising order. Pooling ties first makes the fit a function of the forecast.
pub fn pool_ties(forecasts: &[f64], outcomes: &[bool]) -> Vec<Block> {
    let mut pairs: Vec<(f64, bool)> = forecasts.iter().copied().zip(outcomes.iter().copied()).collect();
    pairs.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let block = |tied: &[(f64, bool)]| Block {
        low: tied[0].0,
        high: tied[0].0,
        rows: tied.len() as u64,
        events: tied.iter().filter(|pair| pair.1).count() as u64,
    };
    pairs.chunk_by(|a, b| a.0 == b.0).map(block).collect()
}

/// The least-squares non-decreasing fit to blocks in rising order, as blocks whose rates strictly rise.
pub fn isotonic(blocks: &[Block]) -> Vec<Block> {
    let mut fit: Vec<Block> = Vec::new();
    for &(mut block) in blocks {
        // Rates are compared as whole numbers, so that rounding cannot split a level.
        while let Some(mut last) = fit.pop_if(|last| last.events * block.rows >= block.events * last.rows) {
            last.absorb(&block);
            block = last;
        }
        fit.push(block);
    }
    fit
}
