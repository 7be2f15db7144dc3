//! How often Overview raises an alarm: over a year of daily looks for a fall, and in one search for a weak spot.

use std::ops::RangeInclusive;

use backsight_record::*;
use backsight_stats::{Dated, find_fall};
use backsight_view::AlertKind;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng as Random;

use super::agents::{normal, side};
use super::simulation::{analysed, date};

type World = (&'static str, fn(&mut Random) -> bool, RangeInclusive<f64>);

const FALSE_ALARM: RangeInclusive<f64> = 0.0..=0.05;

pub const WORLDS: &[World] = &[
    (
        "A steady year of 10 calls a day, looked at daily",
        |random| ever_falls(&calls(random, 10, 0.0, 0.0), 1.0),
        FALSE_ALARM,
    ),
    ("The same, sharing each day's luck", |random| ever_falls(&calls(random, 10, 0.8, 0.0), 1.0), FALSE_ALARM),
    (
        "The same, with luck that lasts about a week",
        |random| ever_falls(&calls(random, 10, 0.5, 0.8), 1.0),
        FALSE_ALARM,
    ),
    (
        "A store of five steady systems, with two calls a day each",
        |random| (0..5).any(|_| ever_falls(&calls(random, 2, 0.0, 0.0), 0.2)),
        FALSE_ALARM,
    ),
    ("A nightly suite of 12 cases, three of them flaky", |random| ever_falls(&nightly(random), 1.0), FALSE_ALARM),
    ("40 calls a day, falling from 64% to 36% right for five days, among ten systems", falls_by_28_points, 0.85..=1.0),
    ("1,200 calls in groups that do not differ", |random| has_weak_spot(random, 0.0, 0.64), FALSE_ALARM),
    ("The same, with each sector sharing its day's luck", |random| has_weak_spot(random, 1.0, 0.64), FALSE_ALARM),
    (
        "The same, independent, and 35% right on one pair of dimensions",
        |random| has_weak_spot(random, 0.0, 0.35),
        0.85..=1.0,
    ),
];

pub fn rate(happens: fn(&mut Random) -> bool, agents: u64) -> f64 {
    let count =
        |first: u64| (first..agents).step_by(2).filter(|&seed| happens(&mut Random::seed_from_u64(seed))).count();
    let (even, odd) = std::thread::scope(|scope| {
        let odd = scope.spawn(|| count(1));
        (count(0), odd.join().unwrap())
    });
    (even + odd) as f64 / agents as f64
}

fn with_luck(chance: f64, luck: f64) -> f64 {
    1.0 / (1.0 + (1.0 - chance) / chance * (-luck).exp())
}

fn calls(random: &mut Random, a_day: usize, shared: f64, lasting: f64) -> Vec<Dated> {
    let (mut results, mut luck) = (Vec::new(), normal(random));
    for day in 0..250 {
        luck = lasting * luck + (1.0 - lasting * lasting).sqrt() * normal(random);
        let chance = with_luck(0.6, shared * luck);
        results.extend((0..a_day).map(|_| Dated { day, case: None, value: f64::from(random.random_bool(chance)) }));
    }
    results
}

fn nightly(random: &mut Random) -> Vec<Dated> {
    let run = |row: u32| {
        let passes = random.random_bool(if row % 12 < 3 { 0.7 } else { 0.995 });
        Dated { day: row as i32 / 12, case: Some(row % 12), value: f64::from(passes) }
    };
    (0..250 * 12).map(run).collect()
}

fn ever_falls(results: &[Dated], share: f64) -> bool {
    (1..=250)
        .any(|days| find_fall(results[..results.partition_point(|result| result.day < days)].to_vec(), share).is_some())
}

fn falls_by_28_points(random: &mut Random) -> bool {
    let call = |row: i32| Dated {
        day: row / 40,
        case: None,
        value: f64::from(random.random_bool(if row / 40 < 60 { 0.64 } else { 0.36 })),
    };
    find_fall((0..65 * 40).map(call).collect(), 0.1).is_some()
}

/// Three sectors, two channels and a number, over 50 days. `in_corner` is its accuracy on the first of each.
fn has_weak_spot(random: &mut Random, shared: f64, in_corner: f64) -> bool {
    let mut records = Vec::new();
    for day in 0..50 {
        let luck = [(); 3].map(|()| shared * normal(random));
        for row in 0..24 {
            let (sector, channel, rose) = (row % 3, row % 2, random.random_bool(0.5));
            let is_right =
                random.random_bool(with_luck(if sector + channel == 0 { in_corner } else { 0.64 }, luck[sector]));
            let key = QuestionKey {
                dataset: "calls".into(),
                question: format!("{day} {row}").into(),
                ..QuestionKey::default()
            };
            let dims = [("sector", sector), ("channel", channel), ("size", random.random_range(0..1000))];
            let labels = Labels {
                dims: dims.into_iter().map(|(name, value)| (name.into(), value.to_string().into())).collect(),
                ..Labels::default()
            };
            let forecast =
                ForecastKey { question: key.clone(), system: "agent".into(), made_at: Some(Moment::Day(date(day))) };
            records
                .push(Forecast { key: forecast, answer: side(is_right == rose), labels, ..Forecast::default() }.into());
            records.push(
                Question { key: key.clone(), due_at: Some(Moment::Day(date(day + 1))), ..Question::default() }.into(),
            );
            records.push(
                Outcome {
                    key,
                    outcome: Some(if rose { Resolution::Yes } else { Resolution::No }),
                    ..Outcome::default()
                }
                .into(),
            );
        }
    }
    let attention = analysed(records).attention(Vec::new(), &Progress::default()).unwrap();
    attention.alerts.iter().any(|alert| alert.kind == AlertKind::WeakSpot)
}
