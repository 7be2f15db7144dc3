//! A routing suite, run every two weeks. The third version stops calling `options_chain`.

use backsight_record::{CheckResult, Expectation, Giver, Judge, Moment, Name, Plan, Record, Run, RunKey, Verdict};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{DATASET, audience, labels, system, version_on, weekdays};

const SEED: u64 = 7;
/// Each skill with its cases, how often each version calls it when it should, and what it is mistaken for.
const SKILLS: [(&str, usize, [f64; 3], &str); 8] = [
    ("price_history", 12, [0.93, 0.96, 0.98], "news_search"),
    ("news_search", 10, [0.88, 0.93, 0.95], "filings"),
    ("options_chain", 8, [0.90, 0.93, 0.18], "price_history"),
    ("earnings_calendar", 8, [0.80, 0.90, 0.94], "news_search"),
    ("filings", 6, [0.55, 0.78, 0.90], "news_search"),
    ("risk_limits", 6, [0.92, 0.95, 0.97], "positions"),
    ("positions", 6, [0.90, 0.92, 0.96], "risk_limits"),
    ("macro_data", 6, [0.68, 0.72, 0.80], "news_search"),
];

pub(super) fn year() -> Vec<Record> {
    let mut random = ChaCha8Rng::seed_from_u64(SEED);
    let mut records = Vec::new();
    for (trial, day) in weekdays().into_iter().step_by(10).enumerate() {
        let version = version_on(day);
        for (skill, cases, rates, mistake) in SKILLS {
            for case in 0..cases {
                let chosen = if random.random_bool(rates[version]) { skill } else { mistake };
                let others: Vec<&str> =
                    SKILLS.iter().map(|other| other.0).filter(|&other| other != skill && other != chosen).collect();
                let extra = *[0, 0, 1, 1, 1, 2, 3].choose(&mut random).unwrap_or(&0);
                let mut plan: Vec<Name> = others.sample(&mut random, extra).map(|&other| other.into()).collect();
                plan.insert(if random.random_bool(0.7) { 0 } else { plan.len() }, chosen.into());
                let key = RunKey {
                    audience: audience(case),
                    dataset: DATASET.into(),
                    system: system(version),
                    case: format!("{skill}-{}", case + 1).into(),
                    trial: (trial + 1).to_string().into(),
                    round: None,
                };
                let labels = labels(None, ("phrasing", if case % 3 == 2 { "indirect" } else { "direct" }));
                let expectation = |skill: &str, forbidden: bool| Expectation {
                    run: key.clone(),
                    expected: skill.into(),
                    forbidden,
                    dims: Default::default(),
                };
                records.push(expectation(skill, false).into());
                // An indirect request is the near miss of the skill that it could be mistaken for.
                if case % 3 == 2 {
                    records.push(expectation(mistake, true).into());
                }
                records.push(
                    Verdict {
                        run: key.clone(),
                        check: "routing".into(),
                        giver: Giver { by: Some(Judge::Code), ..Giver::default() },
                        verdict: Some(CheckResult::of(chosen == skill)),
                        reason: Some(format!("It called {chosen}").into()),
                        ..Verdict::default()
                    }
                    .into(),
                );
                records.push(
                    Run { key, at: Some(Moment::Day(day)), plan: Some(Plan(plan)), labels, ..Run::default() }.into(),
                );
            }
        }
    }
    records
}
