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
    // Sorting each outcome's forecasts apart moves half as many bytes as sorting pairs.
    let mut sides = [Vec::with_capacity(forecasts.len()), Vec::with_capacity(forecasts.len())];
    forecasts.iter().zip(outcomes).for_each(|(&forecast, &event)| sides[usize::from(event)].push(sortable(forecast)));
    sides.iter_mut().for_each(|side| side.sort_unstable());
    let [others, events] = &sides;
    let mut blocks = Vec::with_capacity(forecasts.len());
    let (mut other, mut event) = (0, 0);
    while other < others.len() || event < events.len() {
        let next = |side: &[u64], place: usize| side.get(place).copied().unwrap_or(u64::MAX);
        let (as_other, as_event) = (next(others, other), next(events, event));
        let is_event = as_event < as_other || other == others.len();
        other += usize::from(!is_event);
        event += usize::from(is_event);
        add_to(&mut blocks, as_other.min(as_event), is_event);
    }
    blocks
}

/// A whole number that is in the same order as the number is.
#[inline]
pub(crate) fn sortable(value: f64) -> u64 {
    let bits = (value + 0.0).to_bits();
    if bits >> 63 == 0 { bits | 1 << 63 } else { !bits }
}

/// Adds the next forecast in rising order, as [`sortable`] gives it.
#[inline]
pub(crate) fn add_to(blocks: &mut Vec<Block>, forecast: u64, is_event: bool) {
    let forecast = f64::from_bits(if forecast >> 63 == 1 { forecast & !(1 << 63) } else { !forecast });
    let block = Block { low: forecast, high: forecast, rows: 1, events: is_event.into() };
    match blocks.last_mut() {
        Some(last) if last.low == forecast => last.absorb(&block),
        _ => blocks.push(block),
    }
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
