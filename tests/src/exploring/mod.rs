//! The analyst's second question: filters, bins, tables, SQL, and the same export next week.

mod filters;
pub mod queries;
mod tables;

use serde_json::{Value, json};

use crate::support::*;

/// Call `n` is on a firm of size `n`, and is right where that is over 100. Every other one is in tech.
pub fn firms() -> String {
    let row = |n: usize| {
        let sector = ["tech", "energy"][n % 2];
        let (rose, is_right) = (n % 4 < 2, n > 100);
        let chance = if rose == is_right { 0.8 } else { 0.3 };
        format!("q{n},{},{},{chance},{},{n}.0,{sector}", day(n), day(n + 1), u8::from(rose))
    };
    table("question,made_at,due_at,probability,outcome,mcap,sector", (1..=200).map(row))
}

/// SQL has spaces, which a desk's arguments are split at.
pub fn query(sql: &str) -> String {
    format!("query {}", sql.replace(char::is_whitespace, "␣"))
}

fn rows(desk: &Desk, flags: &str) -> u64 {
    desk.json(&format!("show forecasts {flags}"))["total"].as_u64().unwrap()
}
