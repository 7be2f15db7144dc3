//! An earnings kit's files: a roster of events with their outcomes, and one file of scores for each system.

use backsight_record::TableKind;
use serde_json::Value;

use crate::json_table::cell;
use crate::logs::json::items;
use crate::table::{Native, Row, Table};

/// The kit's own thresholds. Flags can set others.
const BULLISH_AT: &str = "55";
const BEARISH_AT: &str = "45";

pub(super) fn read(file: &Value, text: &str, name: &str) -> Table {
    let is_roster = file["events"].is_array();
    let listed = items(&file[if is_roster { "events" } else { "forecasts" }]);
    let mut table = if is_roster {
        let roles = ["question", "subject", "closes_at", "roster", "settled", "outcome", "change", "source"];
        Table::of_roles(name, Native::Questions, roles, ["company", "release_date", "release_phase"])
    } else {
        let roles = ["question", "system", "made_at", "score", "bullish_at", "bearish_at", "note"];
        Table::of_roles(name, Native::Records(TableKind::Forecasts), roles, [])
    };
    // serde_json keeps no positions, but each item has one `event_id`, and they come in order.
    let mut lines = text.lines().zip(1..).flat_map(|(line, number)| line.matches("\"event_id\"").map(move |_| number));
    for item in listed {
        let cells = if is_roster { event(item) } else { forecast(item, &file["system"]) };
        let line = if item.get("event_id").is_some() { lines.next().unwrap_or(1) } else { 1 };
        table.rows.push(Row::new(line, cells));
    }
    table
}

fn event(event: &Value) -> Vec<String> {
    let outcome = &event["outcome"];
    let status = cell(&outcome["status"]);
    let (start, end) = (outcome["start_price"].as_f64(), outcome["end_price"].as_f64());
    let (settled, word, change) = match (status.split(':').next().unwrap_or_default(), start.zip(end)) {
        ("settled", Some((start, end))) => ("yes", "", ((end - start) / start.abs()).to_string()),
        ("settled" | "unresolved", _) => ("yes", "void", String::new()),
        // Pending, or a word that the `settled` role will name as a fault.
        _ => (status.as_str(), "", String::new()),
    };
    let mut cells = ["event_id", "ticker", "reference_time"].map(|field| cell(&event[field])).to_vec();
    cells.extend(["yes".to_owned(), settled.to_owned(), word.to_owned(), change, cell(&outcome["source"])]);
    cells.extend(["company", "release_date", "release_phase"].map(|field| cell(&event[field])));
    cells
}

fn forecast(forecast: &Value, system: &Value) -> Vec<String> {
    let score = if forecast["status"] == "missing" { String::new() } else { cell(&forecast["score"]) };
    vec![
        cell(&forecast["event_id"]),
        cell(system),
        cell(&forecast["saved_at"]),
        score,
        BULLISH_AT.to_owned(),
        BEARISH_AT.to_owned(),
        cell(&forecast["note"]),
    ]
}
