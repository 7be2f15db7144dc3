//! Simulated forecasters of chances, outcomes, amounts and rankings, with and without a fault or a skill.

use backsight_record::{Answer, Finite};
use rand::RngExt;
use rand_chacha::ChaCha8Rng as Random;

use super::agents::{Call, chance, normal, walk};

fn logistic(log_odds: f64) -> f64 {
    1.0 / (1.0 + (-log_odds).exp())
}

/// Ten forecasts a day. `truth` gives the real chance from the log odds of what was said.
pub fn distorted(random: &mut Random, days: u64, truth: fn(f64) -> f64) -> Vec<Call> {
    let call = |row: u64| {
        let said = 1.5 * normal(random);
        Call { subject: None, ..Call::on(row / 10, chance(logistic(said))) }.settled(random.random_bool(truth(said)))
    };
    (0..10 * days).map(call).collect()
}

pub fn tilted(said: f64, slope: f64, shift: f64) -> f64 {
    logistic(slope * said + shift)
}

/// Right at both ends, and the wrong way round in the middle.
pub fn wavy(said: f64) -> f64 {
    logistic(if said.abs() < 0.85 {
        -said
    } else if said.abs() < 1.7 {
        1.9 * said
    } else {
        said
    })
}

/// The market knows all that is public. The agent adds noise to that, and this much of what is private.
pub fn beside_a_market(random: &mut Random, insight: f64, noise: f64, market_noise: f64) -> Vec<Call> {
    let call = |day: u64| {
        let (public, private) = (normal(random), insight * normal(random));
        let said = logistic(public + private + noise * normal(random));
        let reference = Some(logistic(public + market_noise * normal(random)));
        Call { reference, ..Call::on(day, chance(said)) }.settled(random.random_bool(logistic(public + private)))
    };
    (0..500).map(call).collect()
}

pub fn twenty_equals(random: &mut Random) -> Vec<Call> {
    let mut calls = Vec::new();
    for day in 0..100 {
        let truth = normal(random);
        let happened = random.random_bool(logistic(truth));
        for system in 0..20 {
            let said = chance(logistic(truth + 0.5 * normal(random)));
            calls.push(Call { system, question: Some(day as usize), ..Call::on(day, said) }.settled(happened));
        }
    }
    calls
}

/// Each outcome has a third's chance, and it wanders a little about that.
pub fn three_blind(random: &mut Random) -> Vec<Call> {
    let call = |day: u64| {
        let lean = random.random_range(-0.03..0.03);
        Call {
            chances: Some(([1.0 / 3.0 - lean, 1.0 / 3.0, 1.0 / 3.0 + lean], random.random_range(0..3))),
            ..Call::on(day, Answer::default())
        }
    };
    (0..300).map(call).collect()
}

/// Its estimates of a random walk are as far off as the reference's, and each side's errors last a while.
pub fn equal_estimates(random: &mut Random) -> Vec<Call> {
    let mut errors = [0.0; 2];
    let steps = walk(random, 300);
    let call = |(day, level): (u64, f64)| {
        errors = errors.map(|error| 0.7 * error + normal(random));
        Call {
            estimate: Some(level + errors[0]),
            reference: Some(level + errors[1]),
            observed: Some(level),
            ..Call::on(day, Answer::default())
        }
    };
    (0..).zip(steps).map(call).collect()
}

/// Twenty names in two sectors, one of which it always prefers. The sectors drift apart and back for months at a time.
pub fn sector_bet(random: &mut Random, skill: f64) -> Vec<Call> {
    let (mut calls, mut drift) = (Vec::new(), 0.3 * normal(random));
    for day in 0..150 {
        drift = 0.95 * drift + 0.094 * normal(random);
        for name in 0..20 {
            let (side, signal) = ([1.0, -1.0][name % 2], normal(random));
            let answer = Answer {
                score: Finite::new(if skill > 0.0 { signal } else { side + 0.3 * signal }),
                ..Answer::default()
            };
            calls.push(
                Call { subject: Some(name), ..Call::on(day, answer) }
                    .moved(side * drift + skill * signal + normal(random)),
            );
        }
    }
    calls
}

/// Ten names a day. It and the reference each see a name's prospects through as much noise.
pub fn as_noisy_as_its_reference(random: &mut Random, answer: fn(f64) -> Answer) -> Vec<Call> {
    let call = |row: u64| {
        let prospects = normal(random);
        let [said, reference] = [(); 2].map(|()| logistic(prospects + normal(random)));
        Call { subject: Some(row as usize % 10), reference: Some(reference), ..Call::on(row / 10, answer(said)) }
            .moved(0.01 * (prospects + 2.0 * normal(random)))
    };
    (0..600).map(call).collect()
}

pub fn score(said: f64) -> Answer {
    Answer { score: Finite::new(said), ..Answer::default() }
}
