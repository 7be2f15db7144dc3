//! The record of agents' runs: other tools' logs, verdicts, contracts, comparisons and reported figures.

mod comparing;
mod contracts;
mod logs;
mod odd_logs;
mod real_logs;
mod reported;
mod verdicts;

use serde_json::Value;

use crate::support::*;

const TRIALS: &str = "system,case,trial,verdict";

fn fixture(file: &str) -> String {
    repository().join("fixtures").join("logs").join(file).display().to_string()
}

fn with_fixture(file: &str) -> Desk {
    let desk = Desk::new();
    desk.import_real(&fixture(file), "");
    desk
}

fn with_real(file: &str) -> Option<Desk> {
    let desk = Desk::new();
    desk.import_real(&real_data(file)?, "");
    Some(desk)
}

#[track_caller]
fn add(desk: &Desk, name: &str, content: impl AsRef<[u8]>) -> Value {
    desk.write(name, content);
    desk.json(&format!("import {name}"))
}

fn json_lines(records: &[Value]) -> String {
    records.iter().map(|record| record.to_string() + "\n").collect()
}

/// Runs passed, runs counted, and what became of the rest.
#[track_caller]
fn passed(figures: &Figures) -> (u64, u64, Value) {
    let figure = figures.overall("run_pass_rate");
    let (passes, runs) = counts(figure);
    (passes, runs, figure["non_passes"].clone())
}

/// The first panel's cases in order, each with its status.
#[track_caller]
fn cases(figures: &Figures) -> Vec<(&str, &str)> {
    let lines = list(&figures.0["panels"][0]["cases"]);
    lines.iter().map(|line| (text(&line["case"]), text(&line["runs"]["status"]))).collect()
}

/// The first figure of a row in one of the first panel's tables.
#[track_caller]
fn in_table<'a>(figures: &'a Figures, id: &str, label: &str) -> &'a Value {
    let rows = &item(&figures.0["panels"][0]["tables"], "id", id)["rows"];
    &item(rows, "label", label)["figures"][0]
}

#[track_caller]
fn plot<'a>(figures: &'a Figures, id: &str) -> &'a Value {
    let mut plots = list(&figures.0["panels"]).iter().flat_map(|panel| list(&panel["plots"]));
    plots.find(|plot| plot["id"] == id).unwrap()
}

/// The counts along one row of a heat map, with nothing for a column that has no cell.
#[track_caller]
fn heat_row(map: &Value, name: &str) -> Vec<Option<(u64, u64)>> {
    let row = list(&map["rows"]).iter().position(|label| *label == name).unwrap();
    let cell = |column: usize| list(&map["cells"]).iter().find(|cell| cell["row"] == row && cell["column"] == column);
    (0..list(&map["columns"]).len()).map(|column| cell(column).map(|cell| counts(&cell["figure"]))).collect()
}

/// A contract for the default dataset, with one behaviour. `head` starts on line 3, and `rest` follows the last case.
fn contract(head: &str, ids: &[&str], rest: &str) -> String {
    let entries: Vec<String> = ids.iter().map(|id| format!("[[cases]]\nid = \"{id}\"\nbehaviour = 1\n")).collect();
    let entries = entries.concat();
    format!("[contract]\nname = \"default\"\n{head}\n[[behaviours]]\nid = 1\npromise = \"Quotes\"\n{entries}{rest}\n")
}

/// Rows of `system,case,trial,verdict`, where each case passes so many of its trials.
fn trials(system: &str, passes: &[usize], each: usize) -> Vec<String> {
    let mut rows = Vec::new();
    for (case, &passing) in passes.iter().enumerate() {
        for trial in 0..each {
            rows.push(format!("{system},c{case},{trial},{}", if trial < passing { "pass" } else { "fail" }));
        }
    }
    rows
}
