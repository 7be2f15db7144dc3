//! Ship or hold: studies, cards, failures, maturity, the gate, decisions and reports.

mod cards;
mod decisions;
mod default_forecasts;
mod default_runs;
mod failures;
mod first_decision;
mod gate;
mod maturity;
mod owing;
mod plans;
mod properties;
mod reports;
mod reproducing;
mod studies;

use serde_json::{Value, json};

use crate::support::*;

const SHIP: i32 = 0;
const FAILED: i32 = 1;
const UNPROVEN: i32 = 3;

const VERDICTS: &str = "system,case,check,verdict";
const REPLAY: &str = "--set evidence=replay";
const UNTRAINED_REPLAY: &str = "--set evidence=replay --set knowledge_cutoff=none";
/// A policy must ask something of results. One pass in six meets this.
const LOW_BAR: &str = "{ kind = 'threshold', metric = 'run_pass_rate', at_least = 0.011 }";
const SECOND_TRIAL: &str = "--set evidence=replay --set trial=2";
const PROFILE: &str = "[profile]\nname = 'ash'\nclient = 'Ash'\ncontract = 'default'\n";
/// Ends a contract, so that `tone` blocks nothing.
const TONE: &str = "[[checks]]\nid = 'tone'\nmaturity = 'diagnostic'";
/// A serious failure of v1, guarded by the case that it was seen in.
const FAILURE: &str =
    "[[failure]]\nid = 'f'\nwords = 'It sold'\nserious = true\nsystem = 'v1'\ncase = 'c0'\nguard = 'c0'\n";

const STAGES: [&str; 7] =
    ["mandate", "action", "policy", "submission", "acknowledgement", "settlement", "reconciliation"];

fn now() -> String {
    chrono::Utc::now().to_rfc3339_opts(chrono::SecondsFormat::Micros, true)
}

#[track_caller]
fn add(desk: &Desk, name: &str, content: &str) -> Value {
    desk.write(name, content);
    desk.json(&format!("import {name}"))
}

fn read(desk: &Desk, name: &str) -> String {
    std::fs::read_to_string(desk.path(name)).unwrap()
}

#[track_caller]
fn register(desk: &Desk, plans: &str) -> Value {
    desk.write("plans.toml", plans);
    desk.json("register plans.toml")
}

#[track_caller]
fn amend(desk: &Desk, plans: &str) -> Value {
    desk.write("plans.toml", plans);
    desk.json("register plans.toml --amend Reconsidered")
}

#[track_caller]
fn refused(desk: &Desk, plans: &str) -> String {
    desk.write("plans.toml", plans);
    desk.refusal("register plans.toml")
}

/// Registers or amends the one policy.
#[track_caller]
fn require(desk: &Desk, rules: &str) {
    amend(desk, &format!("[policy]\nid = 'p'\nrequirements = [{rules}]"));
}

/// The same, beside a bar on results that holds nothing back.
#[track_caller]
fn require_also(desk: &Desk, rules: &str) {
    require(desk, &format!("{LOW_BAR}, {rules}"));
}

/// A study of v2. `rest` starts on line 6.
fn study(id: &str, metric: &str, rest: &str) -> String {
    format!("[[study]]\nid = '{id}'\nhypothesis = 'It works'\nsystem = 'v2'\nmetric = '{metric}'\n{rest}\n")
}

/// A study that 20 passes of 20 win: their lower bound is 0.82.
fn study_of_twenty(id: &str, rest: &str) -> String {
    study(id, "run_pass_rate", &format!("threshold = 0.7\nsize = 20\n{rest}"))
}

/// A contract of the cases c0, c1 and so on. `rest` follows the last, so it can begin with that case's keys.
fn contract(head: &str, cases: usize, rest: &str) -> String {
    let cases: Vec<String> = (0..cases).map(|case| format!("[[cases]]\nid = 'c{case}'\nbehaviour = 1\n")).collect();
    let cases = cases.concat();
    format!("[contract]\nname = 'default'\n{head}\n[[behaviours]]\nid = 1\npromise = 'Quotes'\n{cases}{rest}\n")
}

fn marks(passes: usize, failures: usize) -> String {
    "p".repeat(passes) + &"f".repeat(failures)
}

/// These marks, and then passes up to the 30 cases that the default policy asks for.
fn thirty(first: &str) -> String {
    format!("{first:p<30}")
}

/// A row for each mark, from the case c0 on: `p` passes, `f` fails, `u` is unproven and `-` has no row.
fn verdicts(system: &str, check: &str, marks: &str) -> Vec<String> {
    let row = |(case, mark): (usize, char)| {
        let verdict = match mark {
            'p' => "pass",
            'f' => "fail",
            'u' => "unproven",
            _ => return None,
        };
        Some(format!("{system},c{case},{check},{verdict}"))
    };
    marks.chars().enumerate().filter_map(row).collect()
}

#[track_caller]
fn runs_as(desk: &Desk, system: &str, marks: &str, flags: &str) -> Value {
    desk.import(table(VERDICTS, verdicts(system, "right", marks)), flags)
}

#[track_caller]
fn runs(desk: &Desk, system: &str, marks: &str) -> Value {
    runs_as(desk, system, marks, REPLAY)
}

/// Six runs of v2 that are right, of which two have the wrong tone.
fn off_tone() -> String {
    table(VERDICTS, [verdicts("v2", "right", "pppppp"), verdicts("v2", "tone", "ffpppp")].concat())
}

/// A call for each mark, each on a day of its own: `p` is right, `f` wrong, `-` blank and `.` has no row. Every second
/// question goes up.
fn calls(system: &str, marks: &str) -> String {
    let row = |(n, mark): (usize, char)| {
        let call = match mark {
            'p' => ["down", "up"][n % 2],
            'f' => ["up", "down"][n % 2],
            '-' => "",
            _ => return None,
        };
        Some(format!("{system},q{n},{},{},{call},{}", day(2 * n), day(2 * n + 1), n % 2))
    };
    table("system,question,made_at,due_at,direction,outcome", marks.chars().enumerate().filter_map(row))
}

/// Twelve runs, of which the last `fresh` pass that check. Two abstain, policy stops one, and nine reconcile.
fn funnel_runs(system: &str, versions: &Value, fresh: usize) -> Vec<Value> {
    let verdict =
        |check: &str, passes: bool| json!({ "check": check, "verdict": if passes { "pass" } else { "fail" } });
    let run = |case: usize| {
        let reached = if case < 3 { &STAGES[..3] } else { &STAGES[..] };
        let mut all: Vec<Value> = reached.iter().map(|&stage| verdict(stage, case != 2 || stage != "policy")).collect();
        all.push(verdict("fresh", case + fresh >= 12));
        let mut run = json!({
            "kind": "run", "dataset": "default", "system": system, "case": format!("c{case}"), "trial": "1",
            "evidence": "replay", "versions": versions, "steps": [], "verdicts": all,
        });
        if case < 2 {
            run["abstention"] = json!({ "reason": "Stale" });
        } else {
            run["answer"] = json!(format!("{system} {case}"));
        }
        run
    };
    (0..12).map(run).collect()
}

#[track_caller]
fn add_records(desk: &Desk, records: &[Value]) {
    add(desk, "runs.jsonl", &records.iter().map(|record| record.to_string() + "\n").collect::<String>());
}

/// The study of the local measure of [`card`].
fn fresh_study(rest: &str) -> String {
    study("s", "check_pass_rate", &format!("check = 'fresh'\nbaseline = 'v1'\nsize = 12\n{rest}"))
}

fn card(id: &str, rest: &str) -> String {
    format!(
        "[[card]]\nid = '{id}'\nboundary = 'memory'\nchange = 'Expiry'\nbaseline = 'v1'\ncandidate = 'v2'\n\
        local = 'check_pass_rate'\nlocal_check = 'fresh'\ndownstream = 'run_pass_rate'\n{rest}\n"
    )
}

/// What the gate says, which must come with this exit status.
#[track_caller]
fn gated(desk: &Desk, system: &str, status: i32) -> Value {
    let readiness: Value =
        serde_json::from_slice(&desk.exits(status, &format!("gate {system} --json")).stdout).unwrap();
    assert_eq!(readiness["recommendation"], if status == SHIP { "ship" } else { "hold" });
    Figures::new(readiness).0
}

#[track_caller]
fn ships(desk: &Desk, system: &str) -> bool {
    let output = desk.command(&format!("gate {system}")).output().unwrap();
    let status = output.status.code().unwrap();
    assert!([SHIP, FAILED, UNPROVEN].contains(&status), "{}", String::from_utf8_lossy(&output.stderr));
    status == SHIP
}

/// The one requirement of a kind.
#[track_caller]
fn requirement<'a>(readiness: &'a Value, kind: &str) -> &'a Value {
    item(&readiness["requirements"], "kind", kind)
}

/// A study's texts with their results, the first as it was registered.
#[track_caller]
fn protocols(desk: &Desk, id: &str) -> Vec<Value> {
    list(&item(&desk.show("studies").0["studies"], "id", id)["protocols"]).to_vec()
}

#[track_caller]
fn in_force(desk: &Desk, id: &str) -> Value {
    protocols(desk, id).pop().unwrap()
}
