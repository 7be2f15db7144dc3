//! Transfer cards as JSON and CSV. Their results go out with them, and are worked out anew when they come back in.

use std::io::{self, Write};

use backsight_record::{Card, Error, Result, Typed};
use backsight_view::CardResult;
use serde_json::{Value, json};

use super::entry::Entry;
use crate::csv_reader;
use crate::sheets::csv_file::{unguarded, write_csv};
use crate::table::plain_name;
use crate::text::bad_file;

const FIELDS: [&str; 18] = [
    "id",
    "boundary",
    "change",
    "dataset",
    "baseline",
    "candidate",
    "baseline_regime",
    "candidate_regime",
    "fixtures",
    "seeds",
    "local",
    "local_check",
    "downstream",
    "downstream_check",
    "through",
    "stages",
    "traces",
    "limit",
];
const RESULTS: [&str; 7] = ["attribution", "changed", "measured", "reach", "supports", "trace_count", "traces"];
/// A spreadsheet's cell holds no more.
const MOST_TRACES_A_CELL: usize = 500;

fn is_json(text: &str) -> bool {
    text.trim_start().starts_with(['{', '['])
}

pub(super) fn look_like(text: &str) -> bool {
    let keys = ["boundary", "baseline", "candidate", "downstream"];
    if is_json(text) {
        let mut first_lines = text.trim_start().lines().take(2);
        return first_lines.any(|line| line.trim_start_matches(['{', ' ']).starts_with("\"cards\""))
            || keys.iter().all(|key| text.contains(&format!("\"{key}\":")));
    }
    text.lines().take(30).any(|line| {
        let cells: Vec<String> =
            line.split([',', ';', '\t', '|']).map(|cell| plain_name(cell.trim_matches('"'))).collect();
        keys.iter().all(|key| cells.iter().any(|cell| cell == key))
    })
}

fn from_json(text: &str, file: &str) -> Result<Vec<Card>> {
    let mut whole: Value = serde_json::from_str(text).map_err(|cause| bad_file(file, cause))?;
    let items = match whole.get_mut("cards").map(Value::take).unwrap_or(whole) {
        Value::Array(items) => items,
        one => vec![one],
    };
    let card = |(mut fields, number): (Value, u32)| {
        if let Some(fields) = fields.as_object_mut() {
            fields.remove("result");
        }
        Entry { file, place: format!("in card {number}"), lines: Vec::new(), fields }.plan()
    };
    items.into_iter().zip(1..).map(card).collect()
}

pub(super) fn read(text: &str, file: &str) -> Result<Vec<Card>> {
    if is_json(text) {
        return from_json(text, file);
    }
    let table = csv_reader::read(text, file, &mut Vec::new())?;
    let mut cards = Vec::new();
    for row in &table.rows {
        if let Some(fault) = &row.fault {
            return Err(bad_file(file, format!("on line {}, expected {}", fault.line, fault.expected)));
        }
        let field = |(place, key): (usize, String)| {
            let value = match (key.as_str(), unguarded(row.cell(place))) {
                (key, cell) if cell.is_empty() || key.starts_with("result_") => return None,
                ("fixtures" | "seeds" | "traces" | "stages", cell) => serde_json::from_str::<Vec<Value>>(cell)
                    .map_or_else(|_| cell.split(';').map(str::trim).collect(), Value::from),
                (_, cell) => cell.into(),
            };
            Some((key, value))
        };
        let fields =
            table.columns.iter().map(|column| plain_name(&column.name)).enumerate().filter_map(field).collect();
        cards.push(Entry { file, place: format!("on line {}", row.line), lines: Vec::new(), fields }.plan()?);
    }
    Ok(cards)
}

pub fn cards_json(results: &[CardResult]) -> Result<String> {
    let with_result = |result: &CardResult| {
        let mut card = json!(result.card);
        let mut result = json!(result);
        if let Some(fields) = result.as_object_mut() {
            fields.remove("card");
        }
        card["result"] = result;
        card
    };
    serde_json::to_string_pretty(&json!({ "cards": results.iter().map(with_result).collect::<Vec<_>>() }))
        .map_err(Error::internal)
}

/// A list is joined by semicolons, unless that could not be undone.
fn cell(value: &Value) -> String {
    let plain = |item: &Value| item.as_str().filter(|text| !text.contains([';', '['])).map(str::to_owned);
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(items) => items
            .iter()
            .map(plain)
            .collect::<Option<Vec<_>>>()
            .map_or_else(|| value.to_string(), |items| items.join(";")),
        other => other.to_string(),
    }
}

pub fn write_cards_csv(out: &mut dyn Write, results: &[CardResult]) -> io::Result<()> {
    let header: Vec<String> =
        FIELDS.iter().map(ToString::to_string).chain(RESULTS.iter().map(|name| format!("result_{name}"))).collect();
    let row = |result: &CardResult| {
        let card = json!(result.card);
        let mut whole = json!(result);
        whole["trace_count"] = result.traces.len().into();
        whole["traces"] = result.traces.iter().take(MOST_TRACES_A_CELL).map(String::as_str).collect();
        FIELDS.iter().map(|name| cell(&card[name])).chain(RESULTS.iter().map(|name| cell(&whole[name]))).collect()
    };
    let rows: Vec<Vec<String>> = results.iter().map(row).collect();
    write_csv(out, &header, rows.iter().map(|row| row.iter().map(|text| Typed::Text(text)).collect()))
}
