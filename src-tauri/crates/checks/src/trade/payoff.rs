//! What a position earns at expiry. It is a straight line between strikes, so its corners say everything.

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Instrument {
    Stock,
    Call(f64),
    Put(f64),
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Leg {
    pub instrument: Instrument,
    /// In shares, with the multiplier applied. Negative where it is sold.
    pub size: f64,
    /// For each share.
    pub price: f64,
}

pub(super) struct Payoff {
    legs: Vec<Leg>,
    /// A price of zero and each strike, in order, with the profit there.
    corners: Vec<(f64, f64)>,
    /// Beyond the last strike.
    slope: f64,
    /// Less than this is rounding.
    epsilon: f64,
}

impl Leg {
    fn profit(self, at: f64) -> f64 {
        let worth = match self.instrument {
            Instrument::Stock => at,
            Instrument::Call(strike) => (at - strike).max(0.0),
            Instrument::Put(strike) => (strike - at).max(0.0),
        };
        self.size * (worth - self.price)
    }

    pub fn strike(self) -> Option<f64> {
        if let Instrument::Call(strike) | Instrument::Put(strike) = self.instrument { Some(strike) } else { None }
    }
}

impl Payoff {
    pub fn new(legs: Vec<Leg>) -> Self {
        let mut prices: Vec<f64> = legs.iter().filter_map(|leg| leg.strike()).chain([0.0]).collect();
        prices.sort_by(f64::total_cmp);
        prices.dedup();
        let epsilon = 1e-9 * legs.iter().map(|leg| leg.size.abs()).sum::<f64>();
        let rounded = |value: f64| if value.abs() <= epsilon { 0.0 } else { value };
        let corners = prices.into_iter().map(|at| (at, rounded(legs.iter().map(|leg| leg.profit(at)).sum()))).collect();
        let slope =
            rounded(legs.iter().filter(|leg| !matches!(leg.instrument, Instrument::Put(_))).map(|leg| leg.size).sum());
        Self { legs, corners, slope, epsilon }
    }

    /// What the options cost. Negative for a credit.
    pub fn premium(&self) -> f64 {
        self.legs.iter().filter(|leg| leg.strike().is_some()).map(|leg| leg.size * leg.price).sum()
    }

    /// Nothing where it has no limit.
    pub fn max_loss(&self) -> Option<f64> {
        (self.slope >= 0.0).then(|| self.corners.iter().fold(0.0, |worst: f64, (_, profit)| worst.max(-profit)))
    }

    /// Where the profit reaches zero, from either side. Of a stretch at zero, its ends.
    pub fn breakevens(&self) -> Vec<f64> {
        let mut found = Vec::new();
        for (place, &(at, profit)) in self.corners.iter().enumerate() {
            let next = self.corners.get(place + 1);
            let slope = next.map_or(self.slope, |(next, then)| (then - profit) / (next - at));
            let came_from_elsewhere = place > 0 && self.corners[place - 1].1 != 0.0;
            if profit == 0.0 && place > 0 && (came_from_elsewhere || slope != 0.0) {
                found.push(at);
            } else if profit * next.map_or(slope, |(_, then)| *then) < 0.0 {
                found.push(at - profit / slope);
            }
        }
        found
    }

    /// Whether the profit rises (true) or falls along each stretch that is not flat, with repeats left out.
    pub fn turns(&self) -> Vec<bool> {
        let changes = self.corners.windows(2).map(|pair| pair[1].1 - pair[0].1).chain([self.slope]);
        let mut turns: Vec<bool> =
            changes.filter(|change| change.abs() > self.epsilon).map(|change| change > 0.0).collect();
        turns.dedup();
        turns
    }

    /// The lowest and highest of the prices at which a payoff with one peak earns most.
    pub fn peak(&self) -> (f64, f64) {
        let most = self.corners.iter().fold(f64::MIN, |most, (_, profit)| most.max(*profit));
        let at_peak = self.corners.iter().filter(|(_, profit)| most - profit <= self.epsilon);
        at_peak.fold((f64::MAX, 0.0), |(low, high), (at, _)| (low.min(*at), high.max(*at)))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    /// Kind, strike in dollars, contracts, and price in cents.
    type Drawn = (u8, i64, i64, i64);

    /// In whole cents, by exercising each leg.
    fn brute_force(legs: &[Drawn], cents: i64) -> i64 {
        let profit = |&(kind, strike, contracts, price): &Drawn| {
            let received = match kind {
                0 if cents > strike * 100 => cents - strike * 100,
                1 if cents < strike * 100 => strike * 100 - cents,
                2 => cents,
                _ => 0,
            };
            (received - price) * contracts * 100
        };
        legs.iter().map(profit).sum()
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn the_corners_agree_with_every_price_in_cents(
            drawn in prop::collection::vec((0u8..3, 1i64..12, prop::sample::select(vec![-3i64, -2, -1, 1, 2, 3]), (0i64..12).prop_map(|quarters| quarters * 25)), 1..5),
        ) {
            let leg = |&(kind, strike, contracts, price): &Drawn| Leg {
                instrument: [Instrument::Call(strike as f64), Instrument::Put(strike as f64), Instrument::Stock][kind as usize],
                size: contracts as f64 * 100.0,
                price: price as f64 / 100.0,
            };
            let payoff = Payoff::new(drawn.iter().map(leg).collect());
            // Far enough that any line which is going to cross zero has.
            let profits: Vec<i64> = (0..=20_000).map(|cents| brute_force(&drawn, cents)).collect();

            let paid: i64 = drawn.iter().filter(|leg| leg.0 < 2).map(|leg| leg.2 * leg.3).sum();
            prop_assert!((payoff.premium() - paid as f64).abs() < 1e-6);
            let is_unlimited = profits[20_000] < profits[19_999];
            let worst = -profits.iter().min().unwrap().min(&0) as f64 / 100.0;
            prop_assert_eq!(payoff.max_loss().is_none(), is_unlimited);
            prop_assert!(is_unlimited || (payoff.max_loss().unwrap() - worst).abs() < 1e-6);

            let touches = |at: usize| profits[at] == 0 && (profits[at - 1] != 0 || profits[at + 1] != 0);
            let crossings: Vec<usize> = (1..20_000).filter(|&at| touches(at) || profits[at - 1].signum() * profits[at].signum() < 0).collect();
            prop_assert_eq!(payoff.breakevens().len(), crossings.len(), "{:?} against {:?}", payoff.breakevens(), crossings);
            for (breakeven, cents) in payoff.breakevens().into_iter().zip(crossings) {
                prop_assert!((breakeven * 100.0 - cents as f64).abs() < 1.0);
            }
            let mut turns: Vec<bool> = profits.windows(2).filter(|pair| pair[0] != pair[1]).map(|pair| pair[1] > pair[0]).collect();
            turns.dedup();
            prop_assert_eq!(payoff.turns(), turns);
        }
    }
}
