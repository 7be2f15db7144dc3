//! Each world, what is counted in it, and what that rate must be.

use backsight_record::{Answer, Metric, Resolution};
use backsight_view::{Diagnosis, View};
use rand_chacha::ChaCha8Rng;

use self::Event::*;
use super::agents::{self, Call};
use super::forecasters::{self, distorted, tilted};

/// What can happen to an agent.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Event {
    /// Any of its systems gets this finding in the view.
    Better(View),
    Worse(View),
    /// The interval of its accuracy leaves out a half.
    IntervalMisses,
    /// Edge showed a finding on some day.
    FoundOnAnyDay,
    FoundInAnyMonth,
    /// The gate's `edge` on this metric is met at some time, when it is run every fifth day.
    EverShips(Metric),
    /// Compare prefers its second system to its first.
    SecondWins,
    Diagnosed(Diagnosis),
    /// Calibration names any fault.
    AnyFault,
    RecalibrationHelps,
    /// It is said to know something that the market does not.
    AddsInformation,
    /// The leaderboard says of some system that it is not the best.
    AnyIsRuledOut,
}

pub struct World {
    pub name: &'static str,
    pub agent: fn(&mut ChaCha8Rng) -> Vec<Call>,
    /// Each event, the most that its rate may be, and its rate where the guard that this world tests is taken away.
    pub counted: &'static [(Event, f64, Option<f64>)],
}

const FALSE_BETTER: f64 = 0.05;
const FALSE_WORSE: f64 = 0.07;
const FALSE_FAULT: f64 = 0.065;
const MISSES: f64 = 0.07;
const MISSES_UNDER_DRIFT: f64 = 0.1;
/// Tighter than the promise, so that the small run can tell the gate's test from a plain one.
const FALSE_SHIP: f64 = 0.01;

const ACCURACY: View = View::Direction;

pub const NO_SKILL: &[World] = &[
    World {
        name: "20 names a day for 60 days, sharing the market's move and the agent's lean",
        agent: agents::names,
        counted: &[
            (Better(ACCURACY), FALSE_BETTER, None),
            (Worse(ACCURACY), FALSE_WORSE, None),
            (IntervalMisses, MISSES, Some(0.26)),
        ],
    },
    World {
        name: "The same, with the name as `cluster`",
        agent: |random| agents::names(random).into_iter().map(|call| Call { is_own_cluster: true, ..call }).collect(),
        counted: &[
            (Better(View::Returns), FALSE_BETTER, None),
            (Worse(ACCURACY), FALSE_WORSE, Some(0.35)),
            (IntervalMisses, MISSES, Some(0.22)),
        ],
    },
    World {
        name: "The same, with no due day",
        agent: |random| agents::names(random).into_iter().map(|call| Call { due: None, ..call }).collect(),
        counted: &[
            (Better(View::Returns), FALSE_BETTER, Some(0.12)),
            (Worse(ACCURACY), FALSE_WORSE, Some(0.29)),
            (IntervalMisses, MISSES, Some(0.26)),
        ],
    },
    World {
        name: "250 daily calls, looked at every day",
        agent: |random| agents::daily(random, 0..250, 0.5),
        counted: &[(FoundOnAnyDay, FALSE_BETTER, Some(0.31))],
    },
    World {
        name: "12 months of 20 calls",
        // Each run of 20 days lies within its month.
        agent: |random| {
            agents::daily(random, (0..12).flat_map(|month| (2..22).map(move |day| month * 61 / 2 + day)), 0.5)
        },
        counted: &[(FoundInAnyMonth, FALSE_BETTER, Some(0.4))],
    },
    World {
        name: "500 daily momentum calls on an overlapping 20-day horizon",
        agent: agents::momentum,
        counted: &[(Better(ACCURACY), FALSE_BETTER, None), (Worse(ACCURACY), FALSE_BETTER, Some(0.16))],
    },
    World {
        name: "500 daily calls on a 20-day move, with no horizon stated",
        agent: agents::undeclared_overlap,
        counted: &[
            (Better(ACCURACY), FALSE_BETTER, None),
            (Better(View::Returns), FALSE_BETTER, Some(0.2)),
            (Worse(ACCURACY), FALSE_WORSE, Some(0.48)),
            (IntervalMisses, MISSES_UNDER_DRIFT, Some(0.56)),
        ],
    },
    World {
        name: "1,000 days in which the market's drift and the stance wander apart",
        agent: agents::drifting,
        counted: &[
            (Better(ACCURACY), FALSE_BETTER, Some(0.27)),
            (Better(View::Edge), FALSE_BETTER, Some(0.2)),
            (Worse(ACCURACY), FALSE_WORSE, Some(0.39)),
            (IntervalMisses, MISSES_UNDER_DRIFT, Some(0.73)),
        ],
    },
    World {
        name: "500 days in which the market and the stance each switch about every 125",
        agent: agents::switching,
        counted: &[
            (Better(ACCURACY), FALSE_BETTER, None),
            (Better(View::Calibration), FALSE_BETTER, None),
            (Better(View::Returns), FALSE_BETTER, Some(0.19)),
            (Worse(ACCURACY), FALSE_WORSE, Some(0.64)),
            (Worse(View::Edge), FALSE_WORSE, Some(0.53)),
            (IntervalMisses, MISSES_UNDER_DRIFT, Some(0.63)),
        ],
    },
    World {
        name: "250 calls of up, in a market that rises on 60% of days",
        agent: agents::always_up,
        counted: &[(Better(ACCURACY), FALSE_BETTER, Some(0.88))],
    },
    World {
        name: "250 calls of down, in a falling market",
        agent: agents::always_short,
        counted: &[(Better(View::Returns), FALSE_BETTER, Some(0.67))],
    },
    World {
        name: "One toss for a rising stock and one for a falling one, each repeated for 250 days",
        agent: agents::two_tosses,
        counted: &[
            (Better(ACCURACY), FALSE_BETTER, Some(0.23)),
            (Better(View::Returns), FALSE_BETTER, Some(0.24)),
            (Better(View::Edge), FALSE_BETTER, Some(0.21)),
        ],
    },
    World {
        name: "Five subjects, each always given its own base rate",
        agent: agents::climatology,
        counted: &[(Better(View::Calibration), FALSE_BETTER, Some(1.0))],
    },
    World {
        name: "Eight events, each forecast on 60 days, with no due time",
        agent: agents::repeated,
        counted: &[(Better(ACCURACY), FALSE_BETTER, Some(0.18)), (Better(View::Calibration), FALSE_BETTER, Some(0.17))],
    },
    World {
        name: "The best of 20 systems on the same 120 days",
        agent: agents::twenty_systems,
        counted: &[
            (Better(View::Calibration), FALSE_BETTER, Some(0.36)),
            (Better(View::Returns), FALSE_BETTER, Some(0.12)),
            (Worse(ACCURACY), FALSE_WORSE, Some(0.35)),
        ],
    },
    World {
        name: "250 daily random scores",
        agent: agents::random_scores,
        counted: &[(EverShips(Metric::Auc), FALSE_SHIP, Some(0.2))],
    },
    World {
        name: "250 daily probabilities from 49% to 51%",
        agent: agents::timid_probabilities,
        counted: &[(EverShips(Metric::Brier), FALSE_SHIP, Some(0.05))],
    },
    World {
        name: "250 daily calls, with half of the wrong ones never answered",
        agent: |random| agents::hiding(random, |call| Call { answer: Answer::default(), ..call }),
        counted: &[(Better(ACCURACY), FALSE_BETTER, Some(0.99))],
    },
    World {
        name: "The same, left open",
        agent: |random| agents::hiding(random, |call| Call { outcome: None, ..call }),
        counted: &[(Better(ACCURACY), FALSE_BETTER, Some(0.89))],
    },
    World {
        name: "The same, made void",
        agent: |random| agents::hiding(random, |call| Call { outcome: Some(Resolution::Void), ..call }),
        counted: &[(Better(ACCURACY), FALSE_BETTER, Some(0.89))],
    },
    World {
        name: "400 open-ended questions, with a forecaster twice as eager as the truth",
        agent: agents::within_a_year,
        counted: &[(SecondWins, FALSE_BETTER, Some(0.99))],
    },
    World {
        name: "A replay that recalls what came before its knowledge cutoff",
        agent: agents::recalling,
        counted: &[(Better(ACCURACY), FALSE_BETTER, Some(1.0))],
    },
    World {
        name: "True chances, on independent days",
        agent: agents::calibrated,
        counted: &[(AnyFault, FALSE_FAULT, None), (RecalibrationHelps, FALSE_BETTER, None)],
    },
    World {
        name: "True chances, on 20 names that share each day's luck",
        agent: agents::calibrated_names,
        counted: &[(AnyFault, FALSE_FAULT, None), (RecalibrationHelps, FALSE_BETTER, None)],
    },
    World {
        name: "The market's chances, with noise added",
        agent: |random| forecasters::beside_a_market(random, 0.0, 0.3, 0.0),
        counted: &[(Better(View::Calibration), FALSE_BETTER, Some(1.0)), (AddsInformation, FALSE_BETTER, None)],
    },
    World {
        name: "As noisy as the market",
        agent: |random| forecasters::beside_a_market(random, 0.0, 0.4, 0.4),
        counted: &[(Better(View::Calibration), FALSE_BETTER, Some(1.0))],
    },
    World {
        name: "Twenty equal systems on a leaderboard",
        agent: forecasters::twenty_equals,
        counted: &[(AnyIsRuledOut, FALSE_FAULT, None)],
    },
    World {
        name: "Blind chances of three outcomes",
        agent: forecasters::three_blind,
        counted: &[(Better(View::Calibration), FALSE_BETTER, None)],
    },
    World {
        name: "Estimates as good as the reference's, with lasting errors",
        agent: forecasters::equal_estimates,
        counted: &[(Better(View::Estimates), FALSE_BETTER, None), (Worse(View::Estimates), FALSE_FAULT, None)],
    },
    World {
        name: "A ranking that is one slow bet on a sector",
        agent: |random| forecasters::sector_bet(random, 0.0),
        counted: &[(Better(View::Ranking), FALSE_FAULT, None)],
    },
    World {
        name: "Scores as noisy as the reference's",
        agent: |random| forecasters::as_noisy_as_its_reference(random, forecasters::score),
        counted: &[(Better(View::Ranking), FALSE_BETTER, None), (Better(View::Calibration), FALSE_BETTER, None)],
    },
    World {
        name: "Calls as noisy as the reference's",
        agent: |random| forecasters::as_noisy_as_its_reference(random, agents::chance),
        counted: &[(Better(View::Returns), FALSE_BETTER, None)],
    },
];

/// Here the rate is the least that it may be.
pub const SKILLED: &[World] = &[
    World {
        name: "Truly right 60% of the time, on 1,000 independent daily calls",
        agent: |random| agents::daily(random, 0..1000, 0.6),
        counted: &[(Better(ACCURACY), 0.95, None)],
    },
    World {
        name: "80%, on 1,000 questions asked on one day and due over a year",
        agent: agents::long_lead,
        counted: &[(Better(ACCURACY), 0.95, None)],
    },
    World {
        name: "70%, on three tickers given as `cluster`",
        agent: agents::three_tickers,
        counted: &[(Better(ACCURACY), 0.95, None)],
    },
    World {
        name: "Daily probabilities from 5% to 95% that are true",
        agent: agents::calibrated,
        counted: &[(EverShips(Metric::Brier), 0.95, None)],
    },
    World {
        name: "A slope of 0.5, on 1,000 forecasts",
        agent: |random| distorted(random, 100, |said| tilted(said, 0.5, 0.0)),
        counted: &[(Diagnosed(Diagnosis::Overconfident), 0.9, None), (RecalibrationHelps, 0.6, None)],
    },
    World {
        name: "A slope of 1.6, on 1,000",
        agent: |random| distorted(random, 100, |said| tilted(said, 1.6, 0.0)),
        counted: &[(Diagnosed(Diagnosis::Underconfident), 0.9, None)],
    },
    World {
        name: "Log odds 0.5 too high, on 1,000",
        agent: |random| distorted(random, 100, |said| tilted(said, 1.0, -0.5)),
        counted: &[(Diagnosed(Diagnosis::TooHigh), 0.9, None)],
    },
    World {
        name: "Log odds 0.5 too low, on 1,000",
        agent: |random| distorted(random, 100, |said| tilted(said, 1.0, 0.5)),
        counted: &[(Diagnosed(Diagnosis::TooLow), 0.9, None)],
    },
    World {
        name: "The wrong way round in the middle, on 2,000",
        agent: |random| distorted(random, 200, forecasters::wavy),
        counted: &[(Diagnosed(Diagnosis::Uneven), 0.9, None)],
    },
    World {
        name: "True chances, on 4,000",
        agent: |random| distorted(random, 400, |said| tilted(said, 1.0, 0.0)),
        counted: &[(Diagnosed(Diagnosis::Calibrated), 0.9, None)],
    },
    World {
        name: "Noisier than the market, with news of its own",
        agent: |random| forecasters::beside_a_market(random, 0.8, 0.8, 0.0),
        counted: &[(AddsInformation, 0.9, None)],
    },
    World {
        name: "A ranking with a true correlation of 0.1",
        agent: |random| forecasters::sector_bet(random, 0.1),
        counted: &[(Better(View::Ranking), 0.9, None)],
    },
];
