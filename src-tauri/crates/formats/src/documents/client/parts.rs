//! A long record, split by the longest period of the calendar that keeps each part short enough to open and print.

use backsight_record::Zone;
use backsight_view::Statement;
use chrono::{Datelike, NaiveDate};

pub(super) const MOST_A_PAGE: usize = 2_000;

const PERIODS: [fn(NaiveDate) -> String; 4] = [
    |day| day.year().to_string(),
    |day| format!("{}-Q{}", day.year(), day.month().div_ceil(3)),
    |day| day.format("%Y-%m").to_string(),
    |day| day.to_string(),
];

pub(super) struct Part<'a> {
    /// "2025-Q1"
    pub label: String,
    /// How many statements come before it.
    pub start: usize,
    pub statements: &'a [Statement],
}

/// None for a record that fits one page. A day with too many for one goes on in the next.
pub(super) fn parts(statements: &[Statement], zone: Zone) -> Vec<Part<'_>> {
    if statements.len() <= MOST_A_PAGE {
        return Vec::new();
    }
    let mut labels: Vec<String> = Vec::new();
    for period in PERIODS {
        labels = statements.iter().map(|one| one.day(zone).map_or_else(|| "undated".to_owned(), period)).collect();
        if labels.chunk_by(|a, b| a == b).all(|alike| alike.len() <= MOST_A_PAGE || alike[0] == "undated") {
            break;
        }
    }
    let mut parts = Vec::new();
    let mut start = 0;
    for alike in labels.chunk_by(|a, b| a == b) {
        for (some, number) in alike.chunks(MOST_A_PAGE).zip(1..) {
            let label = if alike.len() > MOST_A_PAGE { format!("{}-part-{number}", some[0]) } else { some[0].clone() };
            parts.push(Part { label, start, statements: &statements[start..start + some.len()] });
            start += some.len();
        }
    }
    parts
}
