//! Stores large enough to be worked on in blocks, and cached.

mod cache;
mod imports;
mod queries;

use std::path::PathBuf;

use serde_json::Value;

use crate::support::*;

const ROWS: usize = 24_000;
const SETTLED: usize = 23_500;
const HEADER: &str = "question,subject,system,made_at,due_at,regime,probability,outcome,evidence";

fn probability(row: usize) -> f64 {
    (row * 37 % 99) as f64 / 100.0 + 0.005
}

fn happened(row: usize) -> bool {
    ((row * 61 % 101) as f64) < probability(row) * 101.0
}

fn regime(row: usize) -> &'static str {
    ["calm", "wild", "flat"][row / 700 % 3]
}

fn line(row: usize) -> String {
    let outcome = if row < SETTLED { u8::from(happened(row)).to_string() } else { String::new() };
    let (made, due) = (day(row / 100), day(row / 100 + 1));
    format!("q{row},S{},agent,{made},{due},{},{:.3},{outcome},replay", row % 100, regime(row), probability(row))
}

fn large() -> Desk {
    Desk::with(&table(HEADER, (0..ROWS).map(line)))
}

/// The one store's cached files, by name.
fn cached(desk: &Desk, name: &str) -> PathBuf {
    let folders: Vec<PathBuf> = desk.path("cache").read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    assert_eq!(folders.len(), 1);
    folders[0].join(name)
}

fn uncached(desk: &Desk, arguments: &str) -> Value {
    let output = desk.command(&format!("{arguments} --json")).env("BACKSIGHT_CACHE", "off").output().unwrap();
    serde_json::from_slice(&output.stdout).unwrap()
}

#[test]
fn figures_are_those_of_the_rows_whether_built_or_cached() {
    let desk = large();
    for _ in ["built", "cached"] {
        let direction = desk.show("direction --by regime");
        for name in ["calm", "wild", "flat"] {
            let rows = || (0..SETTLED).filter(|&row| regime(row) == name);
            let right = rows().filter(|&row| (probability(row) > 0.5) == happened(row)).count();
            assert_eq!(counts(direction.slice("accuracy", "regime", name)), (right as u64, rows().count() as u64));
        }
        assert!(cached(&desk, "forecasts").exists());
    }
    let errors = (0..SETTLED).map(|row| (probability(row) - f64::from(happened(row))).powi(2));
    let calibration = desk.show("calibration");
    close(&calibration.overall("brier")["value"], errors.sum::<f64>() / SETTLED as f64);
    assert_eq!(calibration.overall("brier")["excluded"]["pending"], ROWS - SETTLED);

    let page = desk.json("show forecasts --limit 4");
    let place = list(&page["columns"]).iter().position(|column| column["id"] == "question").unwrap();
    let questions: Vec<&str> = list(&page["rows"]).iter().map(|row| text(&row["cells"][place])).collect();
    assert_eq!(questions, ["q0", "q1", "q10", "q100"]);
    let history = desk.json("show history --where question=q12345");
    let events: Vec<&str> = list(&history["histories"][0]["events"]).iter().map(|event| text(&event["what"])).collect();
    assert_eq!(events, ["Question recorded", "Forecast recorded", "Outcome recorded"]);
}

#[test]
fn a_small_store_leaves_no_cache() {
    let desk = Desk::with(&table(HEADER, (0..500).map(line)));
    desk.show("direction");
    assert!(!desk.path("cache").exists());
}

#[test]
fn the_queue_has_what_is_open_and_what_a_person_settled() {
    let desk = large();
    desk.text(&format!("resolve q{SETTLED} void"));
    let queue = desk.json("show queue");
    assert_eq!(queue["open_total"], ROWS - SETTLED - 1);
    let settled: Vec<&str> = list(&queue["settled"]).iter().map(|item| text(&item["question"])).collect();
    assert_eq!(settled, [format!("q{SETTLED}")]);
    let market = desk.json("show market");
    mentions(
        &market["settlement"].to_string(),
        &["4 calls: there are no prices for S0.", "5 calls: there are no prices for S1."],
    );
}
