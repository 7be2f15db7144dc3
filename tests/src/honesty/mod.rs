//! How often luck is taken for skill. Simulated agents go through the real analysis, from records to findings.
//! `make honesty` runs 2,000 in each world and prints the table; the small run is an ordinary test.

mod agents;
mod alarms;
mod forecasters;
mod simulation;
mod worlds;

use backsight_analysis::{Extent, Query};
use backsight_record::*;
use backsight_view::plot::Shape;
use backsight_view::*;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use statrs::distribution::{Binomial, Discrete};

use self::simulation::{Cohort, analysed, summed};
use self::worlds::{NO_SKILL, SKILLED, World};

/// Two standard errors of a simulated rate.
fn allowance(rate: f64, agents: u64) -> f64 {
    2.0 * (rate * (1.0 - rate) / agents as f64).sqrt()
}

/// Each event's rate, which is printed as a row of the table.
fn rates(world: &World, agents: u64) -> Vec<f64> {
    let counts =
        summed(world.agent, agents, |cohort| world.counted.iter().map(|&(event, ..)| cohort.count(event)).collect());
    let rates: Vec<f64> = counts.into_iter().map(|count| count as f64 / agents as f64).collect();
    let cells = world.counted.iter().zip(&rates).map(|((event, ..), rate)| format!("{event:?} {:.1}%", rate * 100.0));
    println!("| {} | {} |", world.name, cells.collect::<Vec<_>>().join("; "));
    rates
}

/// How many points of the fitted curves lie within their bands, and how many there are.
fn inside_the_band(cohort: &Cohort) -> Vec<usize> {
    let (mut inside, mut points) = (0, 0);
    for panel in cohort.tables.report(&Query::of(View::Calibration), Extent::All, &Progress::default()).unwrap().panels
    {
        let Shape::Reliability(plot) = &panel.plots[0].shape else {
            panic!("the first plot is the reliability diagram")
        };
        for &(at, low, high) in &plot.band {
            let level = plot.curve.partition_point(|level| level.high < at - 1e-12);
            inside += usize::from((low..=high).contains(&plot.curve[level].figure.value.unwrap().get()));
            points += 1;
        }
    }
    vec![inside, points]
}

/// The exact chance that a version which truly breaks 5% of 100 cases passes `non_inferior` at that margin.
fn false_non_inferior() -> f64 {
    let rule = Rule { margin: Finite::new(0.05), ..Rule::of(RuleKind::NonInferior) };
    let policy = Policy { requirements: vec![rule], ..Policy::default() };
    let ships = |&broken: &u64| {
        let mut records = Vec::new();
        for (system, case) in ["old", "new"].into_iter().flat_map(|system| (0..100).map(move |case| (system, case))) {
            let run = RunKey {
                dataset: "suite".into(),
                system: system.into(),
                case: case.to_string().into(),
                ..RunKey::default()
            };
            let verdict = Some(CheckResult::of(system == "old" || case >= broken));
            records.push(Run { key: run.clone(), ..Run::default() }.into());
            records.push(Verdict { run, verdict, ..Verdict::default() }.into());
        }
        let tables = analysed(records);
        tables.gate(tables.catalog(), "new", Some(&policy), Some("old")).unwrap().recommendation == Choice::Ship
    };
    (0..=20).filter(ships).map(|broken| Binomial::new(0.05, 100).unwrap().pmf(broken)).sum()
}

/// The true pass rate is 70%. The grader passes 95% of good answers and 30% of bad ones.
fn corrected_rate_misses(graders: u64) -> f64 {
    let misses = |&seed: &u64| {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let mut reviews = backsight_stats::Reviews { reviewed: [[0; 2]; 2], unreviewed: [0; 2] };
        for answer in 0..400 {
            let is_good = random.random_bool(0.7);
            let passed = usize::from(random.random_bool(if is_good { 0.95 } else { 0.3 }));
            *(if answer < 40 {
                &mut reviews.reviewed[passed][usize::from(is_good)]
            } else {
                &mut reviews.unreviewed[passed]
            }) += 1;
        }
        let interval = reviews.interval(40).unwrap();
        !(interval.low..=interval.high).contains(&0.7)
    };
    (0..graders).filter(misses).count() as f64 / graders as f64
}

/// Prints the table, and holds each rate to its promise within the simulation's error.
fn benchmark(agents: u64) {
    let mut broken = Vec::new();
    println!("\n| World, {agents} agents each | Rates |\n|---|---|");
    for world in NO_SKILL {
        for (&(event, most, unguarded), rate) in world.counted.iter().zip(rates(world, agents)) {
            let limit = most + allowance(most, agents);
            assert!(unguarded.is_none_or(|unguarded| unguarded > limit), "{}: {event:?} could not fail", world.name);
            if rate > limit {
                broken.push(format!("{}: {event:?} {rate}", world.name));
            }
        }
    }
    for world in SKILLED {
        for (&(_, least, _), rate) in world.counted.iter().zip(rates(world, agents)) {
            if rate < least {
                broken.push(format!("{}: found {rate}", world.name));
            }
        }
    }
    for (name, agent) in
        [("300 daily forecasts", agents::calibrated as fn(&mut _) -> _), ("20 names a day", agents::calibrated_names)]
    {
        let counts = summed(agent, agents, inside_the_band);
        let coverage = counts[0] as f64 / counts[1] as f64;
        println!("| Calibrated, {name} | The 90% band holds {:.1}% |", coverage * 100.0);
        // The points of one curve move together, so the error is about that of a few for each agent.
        if (coverage - 0.9).abs() > 0.01 + allowance(0.9, 4 * agents) {
            broken.push(format!("{name}: the band holds {coverage}"));
        }
    }
    for (name, happens, promised) in alarms::WORLDS {
        let rate = alarms::rate(*happens, agents);
        println!("| {name} | Alarm {:.1}% |", rate * 100.0);
        if rate < *promised.start() || rate > promised.end() + allowance(*promised.end(), agents) {
            broken.push(format!("{name}: an alarm in {rate}"));
        }
    }
    let misses = corrected_rate_misses(20 * agents);
    println!(
        "| A lenient grader, with 40 of 400 answers reviewed | The corrected rate's interval misses {:.1}% |",
        misses * 100.0
    );
    assert!(misses <= 0.065, "{misses}");
    let false_ships = false_non_inferior();
    println!("| A version exactly at the margin of `non_inferior` | Ships {:.1}% |", false_ships * 100.0);
    assert!(false_ships > 0.0 && false_ships <= 0.025, "{false_ships}");
    assert!(broken.is_empty(), "{broken:#?}");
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
