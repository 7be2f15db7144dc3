//! Producing verdicts: the runner, checks, client profiles and graders. Agents and graders are Python scripts.

mod graders;
mod profiles;
mod runner;
mod tutorial;

use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::support::*;

/// A check that any short answer passes.
const BRIEF: &str = "[[checks]]\nid = \"brief\"\ntype = \"text\"\nmax_words = 5\n";

/// A contract with one behaviour. `rest` follows the last case, so it can begin with that case's keys.
fn suite(ids: &[&str], rest: &str) -> String {
    let case = |id: &&str| format!("[[cases]]\nid = \"{id}\"\nbehaviour = 1\nrequest = \"Quote {id}\"\n");
    let cases = ids.iter().map(case).collect::<Vec<_>>().concat();
    format!("[contract]\nname = \"desk\"\n[[behaviours]]\nid = 1\npromise = \"Quotes\"\n{cases}{rest}\n")
}

/// Writes a program that logs what it is `given`, runs `body`, and prints its `reply`.
fn script(desk: &Desk, name: &str, body: &str) {
    let lines = [
        "import json, os, subprocess, sys, time",
        "given = json.load(sys.stdin)",
        "with open('inputs.jsonl', 'a') as log: log.write(json.dumps(given) + '\\n')",
        "reply = {'answer': 'Fine.', 'steps': []}",
        body,
        "print(json.dumps(reply))",
    ];
    desk.write(name, lines.join("\n"));
}

/// What the scripts were given, in order.
fn inputs(desk: &Desk) -> Vec<Value> {
    let log = std::fs::read_to_string(desk.path("inputs.jsonl")).unwrap_or_default();
    log.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn with_agent(terms: &str, body: &str) -> Desk {
    let desk = Desk::new();
    desk.write("suite.toml", terms);
    script(&desk, "agent.py", body);
    desk
}

/// `Desk::json` would put its flag after the `--`, among the program's arguments.
#[track_caller]
fn report(desk: &Desk, arguments: &str) -> Value {
    serde_json::from_str(&desk.text(&format!("--json {arguments}"))).unwrap()
}

#[track_caller]
fn run(desk: &Desk, flags: &str) -> Value {
    report(desk, &format!("run suite.toml {flags} -- python3 agent.py"))
}

/// Runs passed, runs counted, and what became of the rest.
#[track_caller]
fn passed(desk: &Desk) -> (u64, u64, Value) {
    let figures = desk.show("runs");
    let figure = figures.overall("run_pass_rate");
    let (passes, runs) = counts(figure);
    (passes, runs, figure["non_passes"].clone())
}

#[track_caller]
fn traces(desk: &Desk) -> Value {
    desk.json("show trace --limit 100")["runs"].clone()
}

#[track_caller]
fn wait_until(what: &str, is_so: impl Fn() -> bool) {
    let began = Instant::now();
    while !is_so() {
        assert!(began.elapsed() < Duration::from_secs(60), "still waiting until {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}
