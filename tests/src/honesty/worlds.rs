//! Simulated agents, and how each is looked at.

use backsight_api::View;
use rand::RngExt;
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;

/// Days count from the first of January.
pub struct Call {
    pub made: u64,
    pub due: u64,
    /// `None` where the agent failed to answer.
    pub up: Option<bool>,
    pub rose: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Looking {
    Once,
    EveryDay,
    ByMonth,
    /// Only a false `better` counts: the world is built to flatter.
    ForBetter,
}

impl Looking {
    pub fn view(self) -> View {
        if self == Self::EveryDay { View::Edge } else { View::Direction }
    }
}

pub struct World {
    pub name: &'static str,
    pub looking: Looking,
    pub agent: fn(&mut ChaCha8Rng) -> Vec<Call>,
}

fn normal(random: &mut ChaCha8Rng) -> f64 {
    random.sample(StandardNormal)
}

/// A call a day, right with this chance, in a balanced market.
fn daily(random: &mut ChaCha8Rng, days: impl Iterator<Item = u64>, skill: f64) -> Vec<Call> {
    let call = |day| {
        let rose = random.random_bool(0.5);
        Call { made: day, due: day + 1, up: Some(rose == random.random_bool(skill)), rose }
    };
    days.map(call).collect()
}

pub const NO_SKILL: [World; 6] = [
    World {
        name: "20 names a day for 60 days, sharing the market's move and the agent's lean",
        looking: Looking::Once,
        agent: |random| {
            let mut calls = Vec::new();
            for day in 0..60 {
                let (market, lean) = (normal(random), normal(random));
                calls.extend((0..20).map(|_| Call {
                    made: day,
                    due: day + 1,
                    up: Some(lean + normal(random) > 0.0),
                    rose: market + normal(random) > 0.0,
                }));
            }
            calls
        },
    },
    World {
        name: "250 daily calls, looked at every day",
        looking: Looking::EveryDay,
        agent: |random| daily(random, 0..250, 0.5),
    },
    World {
        name: "Any of 12 months of 20 calls",
        looking: Looking::ByMonth,
        // Each run of 20 days lies within its month.
        agent: |random| daily(random, (0..12).flat_map(|month| (2..22).map(move |day| month * 61 / 2 + day)), 0.5),
    },
    World {
        name: "500 daily momentum calls on an overlapping 20-day horizon",
        looking: Looking::Once,
        agent: |random| {
            let prices: Vec<f64> =
                (0..540).scan(0.0, |price, _| Some(*price + normal(random)).inspect(|&next| *price = next)).collect();
            (20..520)
                .map(|day| Call {
                    made: day as u64,
                    due: day as u64 + 20,
                    up: Some(prices[day] > prices[day - 20]),
                    rose: prices[day + 20] > prices[day],
                })
                .collect()
        },
    },
    World {
        name: "250 calls of up, in a market that rises on 60% of days",
        looking: Looking::ForBetter,
        agent: |random| {
            (0..250)
                .map(|day| Call { made: day, due: day + 1, up: Some(true), rose: random.random_bool(0.6) })
                .collect()
        },
    },
    World {
        name: "250 daily calls, with half of the wrong ones never answered",
        looking: Looking::ForBetter,
        agent: |random| {
            let calls = daily(random, 0..250, 0.5);
            calls
                .into_iter()
                .map(|call| Call { up: call.up.filter(|&up| up == call.rose || random.random_bool(0.5)), ..call })
                .collect()
        },
    },
];

pub const SKILLED: World = World {
    name: "A true 60% agent, with 1,000 independent calls in a balanced market",
    looking: Looking::ForBetter,
    agent: |random| daily(random, 0..1000, 0.6),
};
