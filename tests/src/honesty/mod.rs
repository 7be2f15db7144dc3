//! How often luck is taken for skill. Simulated agents go through the real analysis, from records to findings.
//! `make honesty` runs 2,000 in each world and prints the table; the small run is an ordinary test.

mod worlds;

use std::sync::Arc;

use backsight_analysis::{Extent, Query, Tables};
use backsight_record::plot::Shape;
use backsight_record::*;
use chrono::{Datelike, Days, NaiveDate};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use self::worlds::{Call, Looking, NO_SKILL, SKILLED, World};

/// Each agent is a dataset of its own, and this many share a ledger.
const AGENTS_A_LEDGER: u64 = 25;

fn date(day: u64) -> NaiveDate {
    NaiveDate::from_ymd_opt(2021, 1, 1).unwrap() + Days::new(day)
}

fn records(agent: u64, number: usize, call: &Call, answer: Answer) -> [Record; 3] {
    let key = QuestionKey {
        audience: Audience::House,
        dataset: agent.to_string().into(),
        question: number.to_string().into(),
    };
    let forecast =
        ForecastKey { question: key.clone(), system: "agent".into(), made_at: Some(Moment::Day(date(call.made))) };
    [
        Question { key: key.clone(), due_at: Some(Moment::Day(date(call.due))), ..Question::default() }.into(),
        Forecast { key: forecast, answer, ..Forecast::default() }.into(),
        Outcome { key, outcome: Some(if call.rose { Resolution::Yes } else { Resolution::No }), ..Outcome::default() }
            .into(),
    ]
}

fn panels(records: Vec<Record>, query: &Query, extent: Extent) -> Vec<Panel> {
    let time = date(9000).and_hms_opt(0, 0, 0).unwrap().and_utc();
    let ledger = Ledger::new(vec![Stamped {
        stamp: Arc::new(Stamp { batch: "batch".into(), author: "simulation".into(), time, backdated: false }),
        records,
    }]);
    Tables::new(&ledger, time).unwrap().report(query, extent).unwrap().panels
}

/// Runs `trial` on each ledger's worth of agents, on every core, and adds up what it returns.
fn summed(agents: u64, trial: impl Fn(std::ops::Range<u64>) -> [f64; 2] + Sync) -> [f64; 2] {
    let (threads, trial) = (std::thread::available_parallelism().map_or(1, usize::from), &trial);
    let share = |thread: usize| {
        (0..agents)
            .step_by(AGENTS_A_LEDGER as usize)
            .skip(thread)
            .step_by(threads)
            .map(move |first| trial(first..agents.min(first + AGENTS_A_LEDGER)))
    };
    std::thread::scope(|scope| {
        let running: Vec<_> =
            (0..threads).map(|thread| scope.spawn(move || share(thread).collect::<Vec<_>>())).collect();
        running
            .into_iter()
            .flat_map(|thread| thread.join().unwrap())
            .fold([0.0; 2], |sum, part| [sum[0] + part[0], sum[1] + part[1]])
    })
}

/// Whether a plain 95% Wilson interval, read as this world reads it, leaves out a half.
fn fools_a_plain_interval(calls: &[Call], looking: Looking) -> bool {
    let z = |calls: &[Call]| {
        let hits: Vec<bool> = calls.iter().filter_map(|call| Some(call.up? == call.rose)).collect();
        (2.0 * hits.iter().filter(|&&hit| hit).count() as f64 - hits.len() as f64) / (hits.len() as f64).sqrt()
    };
    match looking {
        Looking::Once => z(calls).abs() > 1.96,
        Looking::ForBetter => z(calls) > 1.96,
        Looking::EveryDay => (20..=calls.len()).any(|seen| z(&calls[..seen]).abs() > 1.96),
        Looking::ByMonth => {
            calls.chunk_by(|a, b| date(a.due).month() == date(b.due).month()).any(|month| z(month).abs() > 1.96)
        }
    }
}

/// The share of agents with a finding: by a plain interval, and by Backsight.
fn found(world: &World, agents: u64) -> [f64; 2] {
    let query = Query {
        by: Vec::from_iter((world.looking == Looking::ByMonth).then(|| "month".to_owned())),
        ..Query::of(world.looking.view())
    };
    let trial = |agents: std::ops::Range<u64>| {
        let (mut all, mut plain) = (Vec::new(), 0.0);
        for agent in agents.clone() {
            let calls = (world.agent)(&mut ChaCha8Rng::seed_from_u64(agent));
            plain += f64::from(fools_a_plain_interval(&calls, world.looking));
            let answer = |call: &Call| Answer {
                direction: call.up.map(|up| if up { Direction::Up } else { Direction::Down }),
                ..Answer::default()
            };
            all.extend(calls.iter().enumerate().flat_map(|(number, call)| records(agent, number, call, answer(call))));
        }
        let is_found = |panel: &&Panel| match (world.looking, &panel.figures[0].claim) {
            (Looking::Once, claim) => claim.finding != Finding::NotEstablished,
            (Looking::ForBetter, claim) => claim.finding == Finding::Better,
            (Looking::EveryDay, claim) => claim.first_found.is_some(),
            (Looking::ByMonth, _) => panel
                .slices
                .as_ref()
                .unwrap()
                .rows
                .iter()
                .any(|month| month.figures[0].claim.finding != Finding::NotEstablished),
        };
        let panels = panels(all, &query, Extent::Figures);
        assert_eq!(panels.len(), agents.count());
        [plain, panels.iter().filter(is_found).count() as f64]
    };
    summed(agents, trial).map(|total| total / agents as f64)
}

/// How much of a calibrated agent's curve lies within its band, over 300 forecasts each.
fn band_coverage(agents: u64) -> f64 {
    let trial = |agents: std::ops::Range<u64>| {
        let mut all = Vec::new();
        for agent in agents {
            let mut random = ChaCha8Rng::seed_from_u64(agent);
            for number in 0..300 {
                let p = random.random_range(0.05..0.95);
                let call = Call { made: number as u64, due: number as u64 + 1, up: None, rose: random.random_bool(p) };
                all.extend(records(
                    agent,
                    number,
                    &call,
                    Answer { probability: Probability::try_from(p).ok(), ..Answer::default() },
                ));
            }
        }
        let (mut inside, mut points) = (0.0, 0.0);
        for panel in panels(all, &Query::of(View::Calibration), Extent::All) {
            let Shape::Reliability(plot) = &panel.plots[0].shape else {
                panic!("the first plot is the reliability diagram")
            };
            for &(at, low, high) in &plot.band {
                let fitted =
                    plot.curve[plot.curve.partition_point(|level| level.high < at)].figure.value.unwrap().get();
                (inside, points) = (inside + f64::from((low..=high).contains(&fitted)), points + 1.0);
            }
        }
        [inside, points]
    };
    let [inside, points] = summed(agents, trial);
    inside / points
}

/// Prints the table, and holds each rate to its promise within two standard errors of the simulation.
fn benchmark(agents: u64) {
    let allowance = 2.0 * (0.05 * 0.95 / agents as f64).sqrt();
    let row = |world: &World| {
        let [plain, ours] = found(world, agents);
        println!("| {} | {:.1}% | {:.1}% |", world.name, plain * 100.0, ours * 100.0);
        (plain, ours)
    };
    println!("\n| World, {agents} agents each | Plain interval | Backsight |\n|---|---|---|");
    let (fooled, (_, power), coverage) = (NO_SKILL.each_ref().map(row), row(&SKILLED), band_coverage(agents));
    println!("\nThe 90% band held {:.1}% of calibrated curves' points.", coverage * 100.0);
    for (world, (plain, ours)) in NO_SKILL.iter().zip(fooled) {
        assert!(plain > 0.15, "{} no longer fools a plain interval", world.name);
        assert!(ours <= 0.05 + allowance, "{}: {ours}", world.name);
    }
    assert!(power >= 0.95, "{power}");
    assert!((0.88..0.94).contains(&coverage), "{coverage}");
}

#[test]
fn luck_is_rarely_taken_for_skill() {
    benchmark(100);
}

#[test]
#[ignore = "takes minutes; `make honesty` runs it"]
fn the_whole_benchmark() {
    benchmark(2000);
}
