//! Simulated agents and the markets that they call.

use backsight_record::{Answer, Direction, Finite, Probability, Resolution};
use rand::RngExt;
use rand_chacha::ChaCha8Rng as Random;
use rand_distr::StandardNormal;

/// One row of a file. Days count from the first of January.
#[derive(Clone, Default)]
pub struct Call {
    pub system: usize,
    /// Rows of several systems with one number are on one question. By default each row is its own.
    pub question: Option<usize>,
    pub subject: Option<usize>,
    pub is_own_cluster: bool,
    pub made: Option<u64>,
    pub due: Option<u64>,
    pub known: Option<u64>,
    pub cutoff: Option<u64>,
    pub answer: Answer,
    pub estimate: Option<f64>,
    pub reference: Option<f64>,
    pub observed: Option<f64>,
    /// Of down, flat and up, with the place of the one that came.
    pub chances: Option<([f64; 3], usize)>,
    pub outcome: Option<Resolution>,
    pub change: Option<f64>,
}

impl Call {
    /// Made on one day for the next, about one subject.
    pub fn on(day: u64, answer: Answer) -> Self {
        Self { subject: Some(0), made: Some(day), due: Some(day + 1), answer, ..Self::default() }
    }

    pub fn settled(self, rose: bool) -> Self {
        Self { outcome: Some(if rose { Resolution::Yes } else { Resolution::No }), ..self }
    }

    pub fn moved(self, percent: f64) -> Self {
        Self { change: Some(percent / 100.0), ..self }
    }

    pub fn is_right(&self) -> Option<bool> {
        let rose = self.change.map(|change| change > 0.0).or_else(|| self.outcome?.happened())?;
        Some((self.answer.call()? == Direction::Up) == rose)
    }
}

pub fn normal(random: &mut Random) -> f64 {
    random.sample(StandardNormal)
}

pub fn side(up: bool) -> Answer {
    Answer { direction: Some(if up { Direction::Up } else { Direction::Down }), ..Answer::default() }
}

pub fn chance(probability: f64) -> Answer {
    Answer { probability: Probability::try_from(probability).ok(), ..Answer::default() }
}

fn any_score(random: &mut Random) -> Answer {
    let [score, bullish_at, bearish_at] = [random.random_range(0.0..100.0), 50.001, 49.999].map(Finite::new);
    Answer { score, bullish_at, bearish_at, ..Answer::default() }
}

pub fn walk(random: &mut Random, steps: usize) -> Vec<f64> {
    let mut place = 0.0;
    Vec::from_iter((0..steps).map(|_| {
        place += normal(random);
        place
    }))
}

/// A call a day, right with this chance, in a balanced market.
pub fn daily(random: &mut Random, days: impl Iterator<Item = u64>, skill: f64) -> Vec<Call> {
    let call = |day| {
        let rose = random.random_bool(0.5);
        Call::on(day, side(rose == random.random_bool(skill))).settled(rose)
    };
    days.map(call).collect()
}

/// Twenty names a day for 60 days, sharing the market's move and the agent's lean.
pub fn names(random: &mut Random) -> Vec<Call> {
    let mut calls = Vec::new();
    for day in 0..60 {
        let (market, lean) = (normal(random), normal(random));
        for name in 0..20 {
            let call = Call::on(day, side(lean + normal(random) > 0.0)).moved(market + normal(random));
            calls.push(Call { subject: Some(name), ..call });
        }
    }
    calls
}

pub fn momentum(random: &mut Random) -> Vec<Call> {
    let prices = walk(random, 540);
    let call = |day: usize| Call {
        due: Some(day as u64 + 20),
        ..Call::on(day as u64, side(prices[day] > prices[day - 20])).settled(prices[day + 20] > prices[day])
    };
    (20..520).map(call).collect()
}

pub fn always_up(random: &mut Random) -> Vec<Call> {
    (0..250).map(|day| Call::on(day, side(true)).settled(random.random_bool(0.6))).collect()
}

pub fn always_short(random: &mut Random) -> Vec<Call> {
    (0..250).map(|day| Call::on(day, side(false)).moved(normal(random) - 0.15)).collect()
}

/// A coin's calls, with half of the wrong ones changed.
pub fn hiding(random: &mut Random, hide: fn(Call) -> Call) -> Vec<Call> {
    let calls = daily(random, 0..250, 0.5);
    calls
        .into_iter()
        .map(|call| if call.is_right() == Some(false) && random.random_bool(0.5) { hide(call) } else { call })
        .collect()
}

/// The market's drift and the agent's stance are independent, centred random walks.
pub fn drifting(random: &mut Random) -> Vec<Call> {
    let mut centred = || {
        let path = walk(random, 1000);
        let mean = path.iter().sum::<f64>() / 1000.0;
        Vec::from_iter(path.iter().map(|place| (place - mean) / 1000f64.sqrt()))
    };
    let (drift, stance) = (centred(), centred());
    (0..1000)
        .map(|day| Call::on(day as u64, side(stance[day] > 0.0)).moved(1.5 * drift[day] + normal(random)))
        .collect()
}

/// The market and the stance each switch about every 125 days.
pub fn switching(random: &mut Random) -> Vec<Call> {
    let (mut bull, mut stance) = (random.random_bool(0.5), random.random_bool(0.5));
    let call = |day| {
        bull ^= random.random_bool(1.0 / 125.0);
        stance ^= random.random_bool(1.0 / 125.0);
        Call::on(day, chance(if stance { 0.6 } else { 0.4 })).moved(normal(random) + if bull { 0.674 } else { -0.674 })
    };
    (0..500).map(call).collect()
}

/// Daily calls on a 20-day move, with one date and no horizon.
pub fn undeclared_overlap(random: &mut Random) -> Vec<Call> {
    let (prices, mut stance) = (walk(random, 520), random.random_bool(0.5));
    let call = |day: usize| {
        stance ^= random.random_bool(1.0 / 40.0);
        Call { made: None, ..Call::on(day as u64, side(stance)).moved(prices[day + 20] - prices[day]) }
    };
    (0..500).map(call).collect()
}

/// One toss for a stock that mostly rises and one for a stock that mostly falls, each repeated for 250 days.
pub fn two_tosses(random: &mut Random) -> Vec<Call> {
    let mut calls = Vec::new();
    for (subject, drift) in [0.385, -0.385].into_iter().enumerate() {
        let answer = side(random.random_bool(0.5));
        calls.extend(
            (0..250).map(|day| Call { subject: Some(subject), ..Call::on(day, answer).moved(drift + normal(random)) }),
        );
    }
    calls
}

pub fn climatology(random: &mut Random) -> Vec<Call> {
    let mut calls = Vec::new();
    for (subject, rate) in [0.1, 0.25, 0.4, 0.55, 0.7].into_iter().enumerate() {
        let call =
            |day| Call { subject: Some(subject), ..Call::on(day, chance(rate)).settled(random.random_bool(rate)) };
        calls.extend((0..200).map(call));
    }
    calls
}

/// Eight tossed events, each forecast on 60 days with a fixed lean, and with no due time.
pub fn repeated(random: &mut Random) -> Vec<Call> {
    let mut calls = Vec::new();
    for subject in 0..8 {
        let (lean, happened) = (if random.random_bool(0.5) { 0.6 } else { 0.4 }, random.random_bool(0.5));
        for day in 0..60 {
            let call = Call::on(day, chance(lean + random.random_range(-0.05..0.05))).settled(happened);
            calls.push(Call { subject: Some(subject), due: None, ..call });
        }
    }
    calls
}

pub fn twenty_systems(random: &mut Random) -> Vec<Call> {
    let mut calls = Vec::new();
    for day in 0..120 {
        let moved = normal(random);
        let call =
            |system| Call { system, question: Some(day as usize), ..Call::on(day, any_score(random)).moved(moved) };
        calls.extend((0..20).map(call));
    }
    calls
}

pub fn random_scores(random: &mut Random) -> Vec<Call> {
    (0..250).map(|day| Call::on(day, any_score(random)).moved(normal(random))).collect()
}

pub fn timid_probabilities(random: &mut Random) -> Vec<Call> {
    (0..250).map(|day| Call::on(day, chance(random.random_range(0.49..0.51))).moved(normal(random))).collect()
}

/// "Within a year?", asked over 400 days, of events that come three times in ten. System 0 says so, and system 1 twice that.
pub fn within_a_year(random: &mut Random) -> Vec<Call> {
    let mut calls = Vec::new();
    for day in 0..400 {
        let happens = random.random_bool(0.3);
        let known = day + if happens { random.random_range(1..=365) } else { 365 };
        for (system, said) in [0.3, 0.6].into_iter().enumerate() {
            let open =
                Call { system, question: Some(day as usize), made: Some(day), answer: chance(said), ..Call::default() };
            calls.push(if known <= 400 { Call { known: Some(known), ..open.settled(happens) } } else { open });
        }
    }
    calls
}

/// It recalls 70% of the days up to its stated cutoff, and is a coin for the 100 after.
pub fn recalling(random: &mut Random) -> Vec<Call> {
    let calls = [daily(random, 0..400, 0.7), daily(random, 400..500, 0.5)].concat();
    calls.into_iter().map(|call| Call { cutoff: Some(400), ..call }).collect()
}

/// Right four times in five on separate questions, all asked on one day and due over a year.
pub fn long_lead(random: &mut Random) -> Vec<Call> {
    let asked = |(call, number): (Call, usize)| Call {
        subject: Some(number),
        made: Some(0),
        due: Some(1 + number as u64 % 365),
        ..call
    };
    daily(random, 0..1000, 0.8).into_iter().zip(0..).map(asked).collect()
}

pub fn three_tickers(random: &mut Random) -> Vec<Call> {
    let named = |(call, number): (Call, usize)| Call { subject: Some(number % 3), is_own_cluster: true, ..call };
    daily(random, 0..1000, 0.7).into_iter().zip(0..).map(named).collect()
}

pub fn calibrated(random: &mut Random) -> Vec<Call> {
    let call = |day| {
        let said = random.random_range(0.05..0.95);
        Call::on(day, chance(said)).settled(random.random_bool(said))
    };
    (0..300).map(call).collect()
}

/// Twenty names a day share half of their variance, and the day's level of forecasts.
pub fn calibrated_names(random: &mut Random) -> Vec<Call> {
    let phi = |z: f64| statrs::distribution::ContinuousCDF::cdf(&statrs::distribution::Normal::standard(), z);
    let mut calls = Vec::new();
    for day in 0..60 {
        let (market, lean) = (normal(random), 0.4 * normal(random));
        for name in 0..20 {
            let said = (phi(lean + 0.2 * normal(random)) * 100.0).round().clamp(1.0, 99.0) / 100.0;
            let happened = phi((market + normal(random)) / 2f64.sqrt()) < said;
            calls.push(Call { subject: Some(name), ..Call::on(day, chance(said)).settled(happened) });
        }
    }
    calls
}
